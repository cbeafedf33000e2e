import type { Session } from '../../browser/session';
import type { Tab } from '../../browser/tab';
import { Turn } from '../../browser/turn';
import { hasCode, TillerError, toTillerError } from '../../protocol/errors';

/** How often a piece of work moves to another tab because a person took or closed its own. */
const MAX_MOVES = 3;

/** Runs work on several tabs of one session side by side. The tabs close with the session. */
export class TabPool {
  readonly #session: Session;
  readonly #idle: Tab[] = [];
  readonly #waiting = new Set<() => void>();
  readonly #open: () => Promise<Tab>;
  #room: number;

  constructor(session: Session, size: number, open = (): Promise<Tab> => session.openTab()) {
    this.#open = open;
    this.#session = session;
    this.#room = size;
  }

  /** Waits for a free tab. The work then has `limitMs`, and ends at once when the signal aborts. */
  async use<Result>(signal: AbortSignal, limitMs: number, work: (turn: Turn) => Promise<Result>): Promise<Result> {
    await this.#enter(signal);
    try {
      for (let moves = 0; ; moves++) {
        const tab = await this.#freeTab();
        try {
          return await this.#runOn(tab, signal, limitMs, work);
        } catch (error) {
          const isPersons = hasCode(error, 'held_by_person') || this.#session.lostTabs.wasClosedByPerson(tab);
          if (!isPersons || moves === MAX_MOVES || signal.aborted) throw error;
        }
      }
    } finally {
      this.#leave();
    }
  }

  async #runOn<Result>(
    tab: Tab,
    signal: AbortSignal,
    limitMs: number,
    work: (turn: Turn) => Promise<Result>,
  ): Promise<Result> {
    const turn = new Turn(tab, signal);
    const giveUp = (): void => turn.interrupt(new TillerError('timeout', `It was not read within ${limitMs} ms.`));
    const timer = setTimeout(giveUp, limitMs);
    let isSound = true;
    try {
      turn.signal.throwIfAborted();
      this.#session.control.admit(turn);
      return await work(turn);
    } catch (error) {
      isSound = !turn.signal.aborted && !tab.dialog;
      throw error;
    } finally {
      clearTimeout(timer);
      turn.close();
      this.#putBack(tab, isSound);
    }
  }

  /** A page that hangs would hold up the next one. A tab that a person has is theirs from then on. */
  #putBack(tab: Tab, isSound: boolean): void {
    if (!this.#isOurs(tab)) return;
    if (isSound) this.#idle.push(tab);
    else void tab.close().catch(() => undefined);
  }

  #isOurs(tab: Tab): boolean {
    return !tab.signal.aborted && !this.#session.control.lastHoldOn(tab);
  }

  async #freeTab(): Promise<Tab> {
    for (let tab = this.#idle.pop(); tab; tab = this.#idle.pop()) {
      if (this.#isOurs(tab)) return tab;
    }
    if (this.#session.isClosed) throw new TillerError('session_gone', this.#session.describeEnd('asked'));
    return this.#open();
  }

  async #enter(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (this.#room > 0) {
      this.#room--;
      return;
    }
    await new Promise<void>((resolve, reject) => {
      const admit = (): void => {
        signal.removeEventListener('abort', giveUp);
        resolve();
      };
      const giveUp = (): void => {
        this.#waiting.delete(admit);
        reject(toTillerError(signal.reason));
      };
      this.#waiting.add(admit);
      signal.addEventListener('abort', giveUp);
    });
  }

  #leave(): void {
    const [next] = this.#waiting;
    if (!next) {
      this.#room++;
      return;
    }
    this.#waiting.delete(next);
    next();
  }
}
