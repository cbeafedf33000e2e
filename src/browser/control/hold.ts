import type { Unsubscribe } from '../../protocol/emitter';
import type { Session } from '../session';
import type { Tab } from '../tab';

/** `lapsed`: nobody was there any more. `cleared`: the challenge that the person was asked to pass has gone. */
export type HoldEnd = 'done' | 'lapsed' | 'cleared';

/** A person's hold on a tab and its popups. It lapses once nobody has watched or touched them for a while. */
export class Hold {
  readonly tabs = new Set<Tab>();
  readonly startedAt = Date.now();
  endedAt = Infinity;
  lastInputAt = Date.now();
  /** Set while the hand-back is under way. */
  ending: Promise<void> | undefined;
  readonly #limitMs: number;
  readonly #onLapse: () => void;
  readonly #releaseSession: Unsubscribe;
  #isWatched = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(session: Session, onLapse: () => void) {
    this.#limitMs = session.options.handBackAfterMs;
    this.#onLapse = onLapse;
    this.#releaseSession = session.hold();
    this.#restartTimer();
  }

  setWatched(isWatched: boolean): void {
    if (isWatched === this.#isWatched) return;
    this.#isWatched = isWatched;
    this.#restartTimer();
  }

  noteInput(): void {
    this.lastInputAt = Date.now();
    this.#restartTimer();
  }

  close(): void {
    this.endedAt = Date.now();
    clearTimeout(this.#timer);
    this.#releaseSession();
  }

  #restartTimer(): void {
    clearTimeout(this.#timer);
    if (!this.#isWatched && this.endedAt === Infinity) this.#timer = setTimeout(this.#onLapse, this.#limitMs).unref();
  }
}
