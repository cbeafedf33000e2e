import type { CdpSession } from '../../cdp/cdpSession';
import { Emitter } from '../../protocol/emitter';
import { sizeOfHeaders, type RequestEntry } from './requestEntry';

/** Reports come within moments of their requests, so only the latest requests need a place. */
const MAX_CHAINS = 1000;
/** Chromium follows 20 redirects. */
const MAX_REPORTS = 48;

/** The hops of one request, and the reports on them. */
interface Chain {
  hops: RequestEntry[];
  sent: NonNullable<RequestEntry['sent']>[];
  received: NonNullable<RequestEntry['received']>[];
}

/**
 * Gives requests the headers that really crossed the network, cookies included. Another process reports those, before
 * or after the request's own events, and under an id that all hops of a redirect share. So they are paired by order.
 */
export class WireHeaders {
  /** A request has been given the headers that it was sent with. It may have ended by then. */
  readonly onSent = new Emitter<RequestEntry>();
  readonly #chains = new Map<string, Chain>();
  readonly #charge: (request: RequestEntry, size: number) => void;

  constructor(charge: (request: RequestEntry, size: number) => void) {
    this.#charge = charge;
  }

  watch(cdp: CdpSession): void {
    cdp.on('Network.requestWillBeSentExtraInfo', ({ requestId, headers, associatedCookies }) => {
      const withheldCookies = associatedCookies
        .filter(({ blockedReasons }) => blockedReasons.some((reason) => !/^(DomainMismatch|NotOnPath)$/.test(reason)))
        .map(({ cookie, blockedReasons }) => `${cookie.name} (${blockedReasons.join(', ')})`);
      this.#update(requestId, ({ sent }) => sent.length < MAX_REPORTS && sent.push({ headers, withheldCookies }));
    });
    cdp.on('Network.responseReceivedExtraInfo', ({ requestId, headers, statusCode: status, blockedCookies }) => {
      const refusedCookies = blockedCookies.map(
        ({ cookieLine, blockedReasons }) => `${cookieLine.split('=', 1).join('')} (${blockedReasons.join(', ')})`,
      );
      const report = { headers, status, refusedCookies };
      this.#update(requestId, ({ received }) => received.length < MAX_REPORTS && received.push(report));
    });
  }

  expect(request: RequestEntry): void {
    this.#update(request.requestId, ({ hops }) => hops.push(request));
  }

  /** For a hop that was answered without the network, and so has no report. */
  exempt(request: RequestEntry): void {
    request.sent = undefined;
    request.received = undefined;
    this.#update(request.requestId, (chain) => (chain.hops = chain.hops.filter((hop) => hop !== request)));
  }

  #update(requestId: string, change: (chain: Chain) => unknown): void {
    const chain = this.#chains.get(requestId) ?? { hops: [], sent: [], received: [] };
    this.#chains.set(requestId, chain);
    const [oldest = requestId] = this.#chains.keys();
    if (this.#chains.size > MAX_CHAINS) this.#chains.delete(oldest);
    change(chain);
    for (const [index, hop] of chain.hops.entries()) {
      // A request that was sent again with credentials has more reports than hops, and the last one counts.
      const isLast = index === chain.hops.length - 1;
      const before = sizeOfReports(hop);
      const sentBefore = hop.sent;
      hop.sent = isLast ? chain.sent.slice(index).at(-1) : chain.sent[index];
      hop.received = isLast ? chain.received.slice(index).at(-1) : chain.received[index];
      this.#charge(hop, sizeOfReports(hop) - before);
      if (hop.sent && !sentBefore) this.onSent.emit(hop);
    }
  }
}

function sizeOfReports({ sent, received }: RequestEntry): number {
  return sizeOfHeaders(sent?.headers ?? {}) + sizeOfHeaders(received?.headers ?? {});
}
