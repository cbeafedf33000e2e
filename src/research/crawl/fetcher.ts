import { headerValue, responseHeadersOf } from '../../browser/inspect/requestEntry';
import { HttpFailure, loadResource } from '../../browser/loadResource';
import { navigate } from '../../browser/navigate';
import type { Session } from '../../browser/session';
import type { Turn } from '../../browser/turn';
import { isLocalUrl } from '../../policy/addresses';
import { TillerError } from '../../protocol/errors';
import { readUrl, type ReaderServices, type Reading } from '../reading/readUrl';
import { TabPool } from '../reading/tabPool';
import { Pace } from './pace';
import { TrafficGuard, type CheckHop } from './trafficGuard';

/** Pages at once in all, and from one origin on this machine or its network. */
export const WIDTH = 3;
/** From one origin that is somebody else's. */
const POLITE_WIDTH = 2;
const MAX_TRIES = 3;

/** The server asked to come back later. */
class Refusal extends TillerError {
  constructor(status: number) {
    super('limit_reached', `The server answered HTTP ${status} to each of ${MAX_TRIES} tries.`);
  }
}

type OnRefused = (retryAfter: string | undefined) => void;

function asksToWait(status: number | undefined, retryAfter: string | undefined): status is number {
  return status === 429 || (status === 503 && retryAfter !== undefined);
}

/** Gets a crawl's pages and files through its browser, at the pace that each origin allows. */
export class Fetcher {
  readonly #session: Session;
  readonly #services: ReaderServices;
  readonly #signal: AbortSignal;
  readonly #pool: TabPool;
  readonly #guard: TrafficGuard;
  readonly #paces = new Map<string, Pace>();

  constructor(session: Session, services: ReaderServices, signal: AbortSignal) {
    this.#session = session;
    this.#services = services;
    this.#signal = signal;
    // One more, for the robots.txt of an origin that a page is being redirected to.
    this.#pool = new TabPool(session, WIDTH + 1);
    this.#guard = new TrafficGuard(session);
  }

  start(): Promise<void> {
    return this.#guard.start();
  }

  paceOf({ origin }: URL): Pace {
    const pace = this.#paces.get(origin) ?? new Pace(isLocalUrl(origin) ? WIDTH : POLITE_WIDTH);
    this.#paces.set(origin, pace);
    return pace;
  }

  /** The reading's `robots` has the page's `X-Robots-Tag` headers too. */
  page(url: URL, check: CheckHop): Promise<Reading> {
    return this.#paced(url, (turn, onRefused) =>
      this.#guard.escort(turn, check, () => this.#read(turn, url, onRefused)),
    );
  }

  file(url: URL, maxBytes: number): Promise<Buffer> {
    return this.#paced(url, async (turn, onRefused) => {
      // The last page's content security policy would apply.
      if (turn.tab.url !== 'about:blank') await navigate(turn, new URL('about:blank'), 'commit');
      try {
        return (await loadResource(turn, url, maxBytes)).bytes;
      } catch (error) {
        if (!(error instanceof HttpFailure)) throw error;
        const retryAfter = headerValue(error.headers, 'retry-after');
        if (!asksToWait(error.status, retryAfter)) throw error;
        onRefused(retryAfter);
        throw new Refusal(error.status);
      }
    });
  }

  async #paced<Result>(url: URL, work: (turn: Turn, onRefused: OnRefused) => Promise<Result>): Promise<Result> {
    const signal = this.#signal;
    const limitMs = this.#session.options.navigationTimeoutMs;
    // Before the page's time starts, since the person may be asked.
    await untilAborted(this.#services.gate.admitNavigation(url), signal);
    for (let tries = 1; ; tries++) {
      try {
        return await this.paceOf(url).run(signal, (onRefused) =>
          this.#pool.use(signal, limitMs, (turn) => work(turn, onRefused)),
        );
      } catch (error) {
        if (!(error instanceof Refusal) || tries === MAX_TRIES) throw error;
      }
    }
  }

  async #read(turn: Turn, url: URL, onRefused: OnRefused): Promise<Reading> {
    const { network, targetId, load, session } = turn.tab;
    const { documentCount } = load;
    let robotsTags: string[] = [];
    const stopHearing = network.onResponse.on((request) => {
      if (request.type !== 'Document' || request.frameId !== targetId) return;
      const headers = responseHeadersOf(request);
      robotsTags = headerValue(headers, 'x-robots-tag')?.split('\n') ?? [];
      const retryAfter = headerValue(headers, 'retry-after');
      if (!asksToWait(request.status, retryAfter)) return;
      onRefused(retryAfter);
      turn.interrupt(new Refusal(request.status));
    });
    const stopWatching = session.downloads.onStart.on(({ frameId }) => {
      // A page that starts a download of its own is still a page.
      if (frameId !== targetId || load.documentCount !== documentCount) return;
      turn.interrupt(new TillerError('unsupported', 'It is a file to download, not a page.'));
    });
    try {
      const reading = await readUrl(turn, this.#services, url);
      return { ...reading, robots: [...reading.robots, ...robotsTags] };
    } finally {
      stopHearing();
      stopWatching();
    }
  }
}

function untilAborted(work: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(new TillerError('cancelled', 'The crawl has ended.'));
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
