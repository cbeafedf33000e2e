import { setImmediate as nextTurn } from 'node:timers/promises';
import { Emitter } from '../../protocol/emitter';
import type { KillSwitch } from '../../store/killSwitch';

/** The calls that a stop ends. */
export class CallsInFlight {
  /** A stop has ended them all, and their callers have been told. */
  readonly onStopped = new Emitter();
  readonly #calls = new Map<AbortController, Promise<unknown>>();

  constructor(killSwitch: KillSwitch) {
    killSwitch.onStop.on((error) => {
      const ended = Promise.allSettled(this.#calls.values());
      for (const controller of this.#calls.keys()) controller.abort(error);
      void ended.then(() => nextTurn()).then(() => this.onStopped.emit());
    });
  }

  /** The call must end when its controller aborts. */
  add(controller: AbortController, call: Promise<unknown>): void {
    const forget = (): void => void this.#calls.delete(controller);
    this.#calls.set(controller, call);
    call.then(forget, forget);
  }
}
