import { TillerError } from '../../protocol/errors';
import { within } from '../../protocol/within';
import { passRequest } from '../emulation/originAccess';
import type { Errands } from '../errands';
import { MAX_BODY_BYTES } from '../inspect/bodies';
import { headerValue, mergeHeaders, type HeaderMap, type RequestEntry } from '../inspect/requestEntry';
import { ScratchPage } from '../scratchPage';
import type { Turn } from '../turn';

/** The log's last word on a request can come a moment after the script's. */
const LOG_PATIENCE_MS = 2000;

export interface OutgoingRequest {
  url: URL;
  method: string;
  headers: HeaderMap;
  body: Buffer | undefined;
}

export interface Exchange {
  /** The hop that was answered last, as the tab's log has it. */
  entry: RequestEntry;
  /** Undefined if the answer was a redirect to another origin. */
  body: Buffer | undefined;
}

/**
 * Sends a request that policy has admitted, from an empty page of its own origin. So it has that site's cookies, and
 * meets no CORS, CSP, service worker or patched `fetch`. A redirect to another origin is not followed: that would let
 * one site aim a first-party request, with its cookies, at any other.
 */
export function sendRequest(
  turn: Turn,
  errands: Errands,
  request: OutgoingRequest,
  maxBytes = MAX_BODY_BYTES,
): Promise<Exchange> {
  const { tab, options } = turn;
  const { url, method, body } = request;
  return ScratchPage.use(turn, async (page) => {
    // The page's address is the request's Referer.
    const place = await page.standAt(new URL(tab.url.startsWith(`${url.origin}/`) ? tab.url : url.origin));
    await turn.run(() => Promise.all([tab.network.watch(page.cdp), tab.emulation.lendTo(page.cdp)]));
    page.onRequest = (paused) => {
      // A redirect that turns the request into a GET leaves its body behind.
      const lostBody: HeaderMap = paused.request.method === method ? {} : { 'Content-Type': '' };
      return passRequest(page.cdp, paused, tab.emulation.accessOf, mergeHeaders(request.headers, lostBody));
    };
    const hops: RequestEntry[] = [];
    const stopListening = tab.network.onStart.on((entry) => {
      if (entry.frameId !== page.targetId) return;
      entry.isAgents = true;
      hops.push(entry);
    });
    try {
      const sent = { url: url.href, method, bodyBase64: body?.toString('base64'), maxBytes };
      const reply = await within(options.navigationTimeoutMs, errands.run(turn, place, 'sendRequest', sent));
      if (!reply) {
        const cause = `${url.href} did not finish answering within ${options.navigationTimeoutMs} ms.`;
        throw new TillerError('timeout', `${cause} The server may have acted on the request all the same.`);
      }
      if (reply.outcome === 'tooLarge') {
        const cause = `The reply is larger than the limit of ${maxBytes} bytes.`;
        throw new TillerError('too_large', `${cause} Ask for a part with a Range header.`);
      }
      await turn.until(() => hops.at(-1)?.durationMs !== undefined, LOG_PATIENCE_MS, [tab.network.onEnd]);
      const last = hops.at(-1);
      if (reply.outcome !== 'answered' || !last) return failedExchange(request, hops);
      const received = Buffer.from(reply.bodyBase64, 'base64');
      tab.network.bodies.keepReceived(last, received);
      return { entry: last, body: received };
    } finally {
      stopListening();
      for (const hop of hops) tab.network.abandon(hop);
    }
  });
}

function failedExchange({ url }: OutgoingRequest, hops: RequestEntry[]): Exchange {
  const last = hops.at(-1);
  const entry = hops.findLast(({ received }) => received);
  const location = headerValue(entry?.received?.headers, 'location');
  const destination = location && URL.parse(location, url.href);
  const leavesOrigin = destination && destination.origin !== url.origin;
  if (entry && last && leavesOrigin) {
    last.cancelled = true;
    entry.status = entry.received?.status;
    return { entry, body: undefined };
  }
  const code = last?.failureCode ?? 'network_error';
  throw new TillerError(code, `Could not fetch ${url.href}: ${last?.failure ?? 'the browser did not send it'}`);
}
