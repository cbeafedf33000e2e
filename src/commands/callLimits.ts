import type { Caller } from '../protocol/caller';
import type { Unsubscribe } from '../protocol/emitter';
import { TillerError } from '../protocol/errors';

export const MAX_NESTING = 200;
const MAX_VALUES = 100_000;
export const MAX_CALLS_AT_ONCE = 1000;

/** Parsing JSON takes any shape, but checking a deep one would overflow the stack, and a wide one fill the heap. */
export function refuseUnwieldyInput(input: unknown): void {
  let level = [input].filter(isNested);
  let valueCount = 0;
  for (let depth = 1; level.length > 0; depth++) {
    if (depth > MAX_NESTING) {
      throw new TillerError('too_large', `The input is nested over ${MAX_NESTING} levels deep. Flatten it.`);
    }
    const values = level.flatMap((holder): unknown[] => Object.values(holder));
    valueCount += values.length;
    if (valueCount > MAX_VALUES) {
      throw new TillerError('too_large', `The input has over ${MAX_VALUES} values. Send fewer at a time.`);
    }
    level = values.filter(isNested);
  }
}

function isNested(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

/** Keeps one token from queueing calls until memory runs out. */
export class CallCounts {
  readonly #byToken = new Map<string, number>();

  /** Counts a call until the returned function is called. */
  admit({ tokenName }: Caller): Unsubscribe {
    const count = (): number => this.#byToken.get(tokenName) ?? 0;
    if (count() >= MAX_CALLS_AT_ONCE) {
      const cause = `This token has ${MAX_CALLS_AT_ONCE} calls under way.`;
      throw new TillerError('limit_reached', `${cause} Wait for their replies before you send more.`);
    }
    this.#byToken.set(tokenName, count() + 1);
    return () => {
      if (count() > 1) this.#byToken.set(tokenName, count() - 1);
      else this.#byToken.delete(tokenName);
    };
  }
}
