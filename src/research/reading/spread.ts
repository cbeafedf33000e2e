import type { Session } from '../../browser/session';
import type { Sessions } from '../../browser/sessions';
import type { Caller } from '../../protocol/caller';
import { hasCode } from '../../protocol/errors';

/** A page that takes each browser down with it is given up. */
const MAX_MOVES = 3;

export interface Browsers {
  sessions: Sessions;
  caller: Caller;
  /** The job's end. The sessions that were added close then. */
  signal: AbortSignal;
  first: Session;
}

/** The browsers that one job reads with: one, or on a Grid several, between which its work moves if one is lost. */
export class Spread<Lane> {
  readonly #browsers: Browsers;
  readonly #makeLane: (session: Session) => Promise<Lane>;
  readonly #isOnGrid: boolean;
  readonly #lanes = new Map<Session, { lane: Promise<Lane>; load: number }>();
  #adding: Promise<void> | undefined;
  #hasBeenRefused = false;

  constructor(browsers: Browsers, makeLane: (session: Session) => Promise<Lane>) {
    this.#makeLane = makeLane;
    this.#browsers = browsers;
    this.#isOnGrid = browsers.first.source === 'grid';
    this.#add(browsers.first);
  }

  async use<Result>(work: (lane: Lane) => Promise<Result>): Promise<Result> {
    for (let moves = 0; ; moves++) {
      const [session, entry] = await this.#claimLeastLoaded();
      try {
        return await work(await entry.lane);
      } catch (error) {
        const isLost = session.isClosed || hasCode(error, 'tab_gone');
        if (!this.#isOnGrid || !isLost || moves === MAX_MOVES || this.#browsers.signal.aborted) throw error;
      } finally {
        entry.load--;
      }
    }
  }

  async #claimLeastLoaded(): Promise<[Session, { lane: Promise<Lane>; load: number }]> {
    for (;;) {
      const [least] = [...this.#lanes].sort(([, a], [, b]) => a.load - b.load);
      const hasRoom =
        this.#isOnGrid && !this.#hasBeenRefused && this.#lanes.size < this.#browsers.first.options.gridSpread;
      // Nobody waits for it, since the Grid may have no place.
      if (least && least[1].load > 0 && hasRoom) this.#addOne().catch(() => (this.#hasBeenRefused = true));
      if (least) {
        least[1].load++;
        return least;
      }
      await this.#addOne();
    }
  }

  #addOne(): Promise<void> {
    const { sessions, caller, signal } = this.#browsers;
    const borrow = (resolve: () => void, reject: (error: unknown) => void): void => {
      const hold = (session: Session): Promise<void> => {
        this.#add(session);
        resolve();
        return new Promise((done) => {
          signal.addEventListener('abort', () => done());
          session.onClosing.on(() => done());
        });
      };
      sessions.throwaways.lend(caller, signal, {}, hold).catch(reject);
    };
    return (this.#adding ??= new Promise<void>(borrow).finally(() => (this.#adding = undefined)));
  }

  #add(session: Session): void {
    const lane = this.#makeLane(session);
    // Its failure is told to the work that uses it.
    lane.catch(() => undefined);
    this.#lanes.set(session, { lane, load: 0 });
    if (this.#isOnGrid) session.onClosing.on(() => this.#lanes.delete(session));
  }
}
