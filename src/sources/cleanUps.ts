import { messageOf } from '../protocol/errors';
import type { Logger } from '../protocol/host';

type CleanUp = () => Promise<void> | void;

/** What opening a browser has to undo, the last step first. One that fails does not keep back the rest. */
export class CleanUps {
  readonly #log: Logger;
  readonly #steps: CleanUp[] = [];
  #closing: Promise<void> | undefined;

  constructor(log: Logger) {
    this.#log = log;
  }

  add(step: CleanUp): void {
    this.#steps.unshift(step);
  }

  addLast(step: CleanUp): void {
    this.#steps.push(step);
  }

  /** Gives what is opened its `close`, or undoes all if opening fails. */
  async around<Opened>(open: (cleanUps: this) => Promise<Opened>): Promise<Opened & { close(): Promise<void> }> {
    const close = (): Promise<void> => (this.#closing ??= this.#run());
    try {
      return { ...(await open(this)), close };
    } catch (error) {
      await close();
      throw error;
    }
  }

  async #run(): Promise<void> {
    for (const step of this.#steps) {
      try {
        await step();
      } catch (error) {
        this.#log.warn('A session was not fully cleaned up', { error: messageOf(error) });
      }
    }
  }
}
