import type { Protocol } from 'devtools-protocol';
import type { Session } from '../../browser/session';
import type { Tab } from '../../browser/tab';
import type { Turn } from '../../browser/turn';
import { ignoreCdpError } from '../../cdp/cdpSession';
import { TillerError, toTillerError } from '../../protocol/errors';

const MAX_HOPS = 10;
const WITHOUT_TEXT: Protocol.Network.ResourceType[] = ['Image', 'Media', 'Font'];

/** Throws if the tab may not be sent on to this address. */
export type CheckHop = (url: URL) => Promise<void>;

interface Journey {
  turn: Turn;
  check: CheckHop;
  hops: number;
}

/** Stops a crawl's tabs before they ask for what the crawl may not read, or has no use for. */
export class TrafficGuard {
  readonly #session: Session;
  /** Between two pages a tab has no journey, and may go nowhere. */
  readonly #journeys = new Map<Tab, Journey | undefined>();
  #hasServiceWorker = false;

  constructor(session: Session) {
    this.#session = session;
  }

  async start(): Promise<void> {
    const { root } = this.#session;
    root.on('Fetch.requestPaused', (paused) => void this.#answer(paused).catch(ignoreCdpError));
    root.on('Target.targetCreated', ({ targetInfo }) => {
      if (targetInfo.type !== 'service_worker') return;
      this.#hasServiceWorker = true;
      for (const tab of this.#journeys.keys()) void bypassServiceWorkers(tab).catch(ignoreCdpError);
    });
    const patterns = [...WITHOUT_TEXT, 'Document' as const].map((resourceType) => ({ resourceType }));
    await Promise.all([
      root.send('Fetch.enable', { patterns }),
      root.send('Target.setDiscoverTargets', {
        discover: true,
        filter: [{ type: 'page' }, { type: 'service_worker' }],
      }),
      root.send('Browser.setDownloadBehavior', { behavior: 'deny', eventsEnabled: true }),
    ]);
  }

  /** While the work runs, each redirect of its tab, by the server or by the page, has to pass the check. */
  async escort<Result>(turn: Turn, check: CheckHop, work: () => Promise<Result>): Promise<Result> {
    const { tab } = turn;
    const isNew = !this.#journeys.has(tab);
    this.#journeys.set(tab, { turn, check, hops: 0 });
    try {
      if (isNew && this.#hasServiceWorker) await turn.run(() => bypassServiceWorkers(tab));
      return await work();
    } finally {
      this.#journeys.set(tab, undefined);
    }
  }

  async #answer(paused: Protocol.Fetch.RequestPausedEvent): Promise<unknown> {
    const { root } = this.#session;
    const { requestId } = paused;
    if (await this.#mayPass(paused)) return root.send('Fetch.continueRequest', { requestId });
    return root.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  }

  async #mayPass({ frameId, resourceType, request }: Protocol.Fetch.RequestPausedEvent): Promise<boolean> {
    const tab = this.#session.tabWithFrame(frameId);
    const isCrawls = tab && this.#journeys.has(tab) && !this.#session.control.lastHoldOn(tab);
    if (!isCrawls) return true;
    if (resourceType !== 'Document') return false;
    if (frameId !== tab.targetId) return true;
    const journey = this.#journeys.get(tab);
    if (!journey) return false;
    try {
      if (journey.hops++ > MAX_HOPS) throw new TillerError('navigation_failed', 'It redirects without end.');
      await journey.check(new URL(request.url));
      return true;
    } catch (error) {
      journey.turn.interrupt(toTillerError(error));
      return false;
    }
  }
}

/**
 * A site's service worker would fetch its pages unchecked. Bypassing also turns the tab's memory cache off, which makes
 * a crawl a fifth slower, so it waits until there is a worker. A crawl's browser starts with none.
 */
function bypassServiceWorkers({ cdp }: Tab): Promise<unknown> {
  return cdp.send('Network.setBypassServiceWorker', { bypass: true });
}
