import { setTimeout as sleep } from 'node:timers/promises';
import { refusalOf, type DomainRules } from '../../policy/domainRules';
import { endpointOf, formatEndpoint, type Endpoint } from '../../policy/urls';
import type { TillerError } from '../../protocol/errors';
import type { PausedRequest } from '../requestChecks';
import type { Session } from '../session';
import type { Tab } from '../tab';

/** A page's events may arrive this much later than the request or connection that they explain. */
const EVENT_LAG_MS = 60;
/** How long after a request its connection may still come. */
const CLAIM_MS = 5000;
const MAX_CLAIMS = 1000;

/**
 * The rules of single tabs. Tabs share their connections, so these are held at each request. What cannot be traced to
 * a tab, such as a service worker's request, has to pass the rules of every tab.
 */
export class TabRules {
  readonly #session: Session;
  readonly #layers = new WeakMap<Tab, DomainRules[]>();
  /** Those of closed tabs too, whose beacons may outlive them. */
  readonly #all: DomainRules[] = [];
  /** When a tab that may reach an endpoint last asked for it, and when one that may not opened a socket to it. */
  readonly #wanted = new Map<string, number>();
  readonly #contested = new Map<string, number>();
  #watching: Promise<unknown> | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  /** A tab that a page opened gets its opener's rules. One opened by a modified click names no opener. */
  adopt(tab: Tab, isOpenedByTiller: boolean): void {
    const inherited = tab.opener ? this.#layers.get(tab.opener) : isOpenedByTiller ? [] : this.#all;
    this.#layers.set(tab, [...(inherited ?? [])]);
    tab.network.onStart.on(({ type, url }) => {
      if (type === 'WebSocket' && this.#all.length > 0) this.#noteSocket(tab, new URL(url));
    });
  }

  async add(tab: Tab, layer: DomainRules[]): Promise<void> {
    this.#layers.get(tab)?.push(...layer);
    this.#all.push(...layer);
    await (this.#watching ??= this.#session.requests.add((paused) => this.#refusalOfRequest(paused)));
    this.#session.proxy.cut((endpoint) => refusalOf(layer, endpoint) !== undefined);
  }

  refusalOf(where: Endpoint | URL, tab: Tab): TillerError | undefined {
    return refusalOf(this.#layers.get(tab) ?? [], where);
  }

  /** Sockets and preconnects cannot be paused. So a host that any tab denies is dialled only for a tab that asked. */
  async refusalOfConnection(endpoint: Endpoint): Promise<TillerError | undefined> {
    const refusal = refusalOf(this.#all, endpoint);
    if (!refusal) return undefined;
    await sleep(EVENT_LAG_MS);
    const isRecent = (claims: Map<string, number>): boolean =>
      Date.now() - (claims.get(formatEndpoint(endpoint)) ?? 0) < CLAIM_MS;
    return isRecent(this.#wanted) && !isRecent(this.#contested) ? undefined : refusal;
  }

  async #refusalOfRequest({ request, frameId }: PausedRequest): Promise<TillerError | undefined> {
    const url = new URL(request.url);
    const strictest = refusalOf(this.#all, url);
    if (!strictest) return undefined;
    if (!this.#session.tabWithFrame(frameId)) await sleep(EVENT_LAG_MS);
    const tab = this.#session.tabWithFrame(frameId);
    const refusal = tab ? this.refusalOf(url, tab) : strictest;
    if (!refusal) claim(this.#wanted, url);
    return refusal;
  }

  #noteSocket(tab: Tab, url: URL): void {
    claim(this.refusalOf(url, tab) ? this.#contested : this.#wanted, url);
  }
}

function claim(claims: Map<string, number>, url: URL): void {
  const endpoint = endpointOf(url);
  if (!endpoint) return;
  if (claims.size >= MAX_CLAIMS) {
    for (const [key, at] of claims) {
      if (Date.now() - at >= CLAIM_MS) claims.delete(key);
    }
  }
  claims.set(formatEndpoint(endpoint), Date.now());
}
