import { headerValue, responseHeadersOf } from '../../browser/inspect/requestEntry';
import { HttpFailure, loadResource } from '../../browser/loadResource';
import { navigate } from '../../browser/navigate';
import { isPageRequest } from '../../browser/pageRequest';
import type { Session } from '../../browser/session';
import type { Tab } from '../../browser/tab';
import type { Turn } from '../../browser/turn';
import type { EgressGate } from '../../egress/egressGate';
import { isLocalUrl } from '../../policy/addresses';
import { TillerError } from '../../protocol/errors';
import type { Host } from '../../protocol/host';
import { readUrl, type Reading } from '../reading/readUrl';
import { Spread, type Browsers } from '../reading/spread';
import { TabPool } from '../reading/tabPool';
import { pastDialogs } from '../visit';
import { needsFrames, watchFrameNeeds } from './frameNeeds';
import { openLeanTab } from './leanTab';
import { Pace } from './pace';
import { TrafficGuard, type CheckHop } from './trafficGuard';

/** Pages at once in all, and from one origin on this machine or its network. */
export const WIDTH = 4;
/** From one origin that is somebody else's. */
const POLITE_WIDTH = 2;
const MAX_TRIES = 3;
/** After this many pages that had to be read again in a drawn tab, the rest go there at once. */
const MAX_REREADS = 2;

/** An undrawn tab cannot be trusted with this page. */
class NeedsDrawing extends TillerError {
  constructor() {
    super('unsupported', 'The page has to be drawn.');
  }
}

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

export interface ReaderServices {
  readonly gate: EgressGate;
  readonly host: Host;
}

/** One browser's part in a crawl. */
interface Lane {
  drawn: TabPool;
  undrawn: TabPool;
  guard: TrafficGuard;
}

type Kind = 'drawn' | 'undrawn';

async function laneIn(session: Session): Promise<Lane> {
  const guard = new TrafficGuard(session);
  await guard.start();
  // One more, for the robots.txt of an origin that a page is being redirected to.
  const undrawn = new TabPool(session, WIDTH + 1, () => openLeanTab(session));
  return { drawn: new TabPool(session, WIDTH), undrawn, guard };
}

/** Gets a crawl's pages and files through its browser, at the pace that each origin allows. */
export class Fetcher {
  readonly #first: Session;
  readonly #services: ReaderServices;
  readonly #signal: AbortSignal;
  readonly #lanes: Spread<Lane>;
  readonly #watched = new WeakSet<Tab>();
  readonly #paces = new Map<string, Pace>();
  /** Undefined until the first page has been read. */
  #rereadsLeft: number | undefined;

  constructor(browsers: Browsers, services: ReaderServices) {
    this.#first = browsers.first;
    this.#services = services;
    this.#signal = browsers.signal;
    this.#lanes = new Spread(browsers, laneIn);
  }

  paceOf({ origin }: URL): Pace {
    const pace = this.#paces.get(origin) ?? new Pace(isLocalUrl(origin) ? WIDTH : POLITE_WIDTH);
    this.#paces.set(origin, pace);
    return pace;
  }

  /**
   * Drawing is most of what a page costs, and most documents are the same without it. So the first page, which is
   * drawn, decides whether the others are. The reading's `robots` has the page's `X-Robots-Tag` headers too.
   */
  async page(url: URL, check: CheckHop): Promise<Reading> {
    const readIn = (kind: Kind): Promise<Reading> =>
      this.#paced(url, kind, (turn, onRefused, { guard }) =>
        guard.escort(turn, check, () => this.#read(turn, url, kind === 'drawn', onRefused)),
      );
    if (!this.#rereadsLeft || /\.pdf$/i.test(url.pathname)) return readIn('drawn');
    try {
      return await readIn('undrawn');
    } catch (error) {
      if (!(error instanceof NeedsDrawing)) throw error;
      this.#rereadsLeft = Math.max(0, this.#rereadsLeft - 1);
      return readIn('drawn');
    }
  }

  file(url: URL, maxBytes: number): Promise<Buffer> {
    // The first robots.txt uses the tab that the first page will.
    const kind = this.#rereadsLeft === undefined ? 'drawn' : 'undrawn';
    return this.#paced(url, kind, async (turn, onRefused) => {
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

  async #paced<Result>(
    url: URL,
    kind: Kind,
    work: (turn: Turn, onRefused: OnRefused, lane: Lane) => Promise<Result>,
  ): Promise<Result> {
    const signal = this.#signal;
    const limitMs = this.#first.options.navigationTimeoutMs;
    this.#first.rules.check(url);
    await untilAborted(this.#services.gate.checkNavigation(url), signal);
    for (let tries = 1; ; tries++) {
      try {
        return await this.paceOf(url).run(signal, (onRefused) =>
          this.#lanes.use((lane) => lane[kind].use(signal, limitMs, (turn) => work(turn, onRefused, lane))),
        );
      } catch (error) {
        if (!(error instanceof Refusal) || tries === MAX_TRIES) throw error;
      }
    }
  }

  async #read(turn: Turn, url: URL, isDrawn: boolean, onRefused: OnRefused): Promise<Reading> {
    const { network, targetId, load, session } = turn.tab;
    if (!this.#watched.has(turn.tab)) await watchFrameNeeds(turn);
    this.#watched.add(turn.tab);
    const { documentCount } = load;
    let robotsTags: string[] = [];
    const stopHearing = network.onResponse.on((request) => {
      if (!isPageRequest(turn.tab, request)) return;
      const headers = responseHeadersOf(request);
      robotsTags = headerValue(headers, 'x-robots-tag')?.split('\n') ?? [];
      const retryAfter = headerValue(headers, 'retry-after');
      // Only a tab with a window has the viewer.
      if (!isDrawn && request.mimeType === 'application/pdf') turn.interrupt(new NeedsDrawing());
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
      const reading = await readUrl(turn, this.#services.host, url);
      const mustBeDrawn = (): Promise<boolean> => pastDialogs(turn, () => needsFrames(turn));
      this.#rereadsLeft ??= (await mustBeDrawn()) ? 0 : MAX_REREADS;
      if (!isDrawn && (await mustBeDrawn())) throw new NeedsDrawing();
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
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
