import type { Frame } from '../../protocol/uiMessages';

/** Keeps one frame on its way to the UI, and only the newest behind it, so that a slow link adds no lag. */
export class FramePump {
  readonly #send: (frame: Frame) => void;
  #isInFlight = false;
  #newest: Frame | undefined;

  constructor(send: (frame: Frame) => void) {
    this.#send = send;
  }

  push(frame: Frame): void {
    if (this.#isInFlight) {
      this.#newest = frame;
      return;
    }
    this.#isInFlight = true;
    this.#send(frame);
  }

  frameShown(): void {
    const next = this.#newest;
    this.reset();
    if (next) this.push(next);
  }

  reset(): void {
    this.#isInFlight = false;
    this.#newest = undefined;
  }
}
