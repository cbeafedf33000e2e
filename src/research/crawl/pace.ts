import { setTimeout as delay } from 'node:timers/promises';
import { Emitter } from '../../protocol/emitter';
import { TillerError } from '../../protocol/errors';

const FIRST_BACK_OFF_MS = 1000;
const MAX_BACK_OFF_MS = 120_000;
const MAX_REFUSALS_IN_A_ROW = 5;

/** How long `Retry-After` asks to wait. It is a number of seconds or a date. */
export function retryAfterMs(header: string | undefined, now = Date.now()): number | undefined {
  if (header === undefined) return undefined;
  const waitMs = /^\s*\d+\s*$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs);
}

/** When one origin may be asked for its next page. */
export class Pace {
  /** Why the origin is asked for nothing more. */
  failure: TillerError | undefined;
  readonly #onLeave = new Emitter();
  #width: number;
  #gapMs = 0;
  #active = 0;
  #notBefore = 0;
  #backedOffAt = 0;
  #refusals = 0;

  constructor(width: number) {
    this.#width = width;
  }

  /** One page at a time from now on, with this long between two. */
  slowTo(gapMs: number): void {
    this.#width = 1;
    this.#gapMs = gapMs;
    this.#notBefore = Math.max(this.#notBefore, Date.now() + gapMs);
  }

  /** Runs a request in its turn. It calls `onRefused` as soon as the server says that it is asked too much. */
  async run<Result>(
    signal: AbortSignal,
    request: (onRefused: (retryAfter: string | undefined) => void) => Promise<Result>,
  ): Promise<Result> {
    await this.#enter(signal);
    const startedAt = Date.now();
    try {
      const result = await request((retryAfter) => this.#backOff(startedAt, retryAfter));
      if (startedAt > this.#backedOffAt) this.#refusals = 0;
      return result;
    } finally {
      this.#active--;
      this.#notBefore = Math.max(this.#notBefore, Date.now() + this.#gapMs);
      this.#onLeave.emit();
    }
  }

  #backOff(startedAt: number, retryAfter: string | undefined): void {
    // Requests that were on their way together are refused together, which is one refusal.
    if (startedAt > this.#backedOffAt) this.#refusals++;
    this.#backedOffAt = Date.now();
    this.#width = 1;
    const waitMs = Math.max(
      retryAfterMs(retryAfter) ?? FIRST_BACK_OFF_MS * 2 ** (this.#refusals - 1),
      FIRST_BACK_OFF_MS,
    );
    this.#notBefore = Math.max(this.#notBefore, Date.now() + waitMs);
    if (waitMs > MAX_BACK_OFF_MS) {
      const cause = `The server asks for a pause of ${Math.round(waitMs / 1000)} s.`;
      this.failure = new TillerError('limit_reached', `${cause} Crawl it again after that.`);
    } else if (this.#refusals >= MAX_REFUSALS_IN_A_ROW) {
      this.failure = new TillerError('limit_reached', 'The server keeps saying that it is asked too much. Try later.');
    }
  }

  async #enter(signal: AbortSignal): Promise<void> {
    for (;;) {
      signal.throwIfAborted();
      if (this.failure) throw this.failure;
      const waitMs = this.#notBefore - Date.now();
      // A request that is under way ends with the signal too.
      if (this.#active >= this.#width) await this.#nextLeave();
      else if (waitMs > 0) await delay(Math.min(waitMs, MAX_BACK_OFF_MS), undefined, { signal });
      else break;
    }
    this.#active++;
  }

  #nextLeave(): Promise<void> {
    return new Promise((resolve) => {
      const unsubscribe = this.#onLeave.on(() => {
        unsubscribe();
        resolve();
      });
    });
  }
}
