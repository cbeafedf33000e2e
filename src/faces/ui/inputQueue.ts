import { TillerError } from '../../protocol/errors';
import type { PersonInput } from '../../protocol/uiInput';

const MAX_WAITING = 2000;

/** Delivers a person's input to one tab, in order. Moves and wheel turns that pile up meanwhile are merged. */
export class InputQueue {
  /** Resolves once all that has been added is delivered. */
  drained: Promise<void> = Promise.resolve();
  readonly #deliver: (events: PersonInput[]) => Promise<unknown>;
  readonly #onError: (error: unknown) => void;
  readonly #waiting: PersonInput[] = [];
  #isDelivering = false;

  constructor(deliver: (events: PersonInput[]) => Promise<unknown>, onError: (error: unknown) => void) {
    this.#deliver = deliver;
    this.#onError = onError;
  }

  add(event: PersonInput): void {
    const last = this.#waiting.at(-1);
    const merged = last && merge(last, event);
    if (merged) this.#waiting.splice(-1, 1, merged);
    else if (this.#waiting.length < MAX_WAITING) this.#waiting.push(event);
    else this.#onError(new TillerError('limit_reached', 'The page is not taking input. Reload it, or close its tab.'));
    if (!this.#isDelivering) this.drained = this.#drain();
  }

  async #drain(): Promise<void> {
    this.#isDelivering = true;
    while (this.#waiting.length > 0) await this.#deliver(this.#waiting.splice(0)).catch(this.#onError);
    this.#isDelivering = false;
  }
}

function merge(earlier: PersonInput, later: PersonInput): PersonInput | undefined {
  if (earlier.kind === 'wheel' && later.kind === 'wheel' && earlier.modifiers === later.modifiers) {
    return { ...later, deltaX: earlier.deltaX + later.deltaX, deltaY: earlier.deltaY + later.deltaY };
  }
  if (earlier.kind === 'touch' && later.kind === 'touch') {
    return earlier.phase === 'move' && later.phase === 'move' ? later : undefined;
  }
  return isMove(earlier) && isMove(later) ? later : undefined;
}

export function isMove(event: PersonInput): boolean {
  return event.kind === 'mouse' && event.phase === 'move';
}
