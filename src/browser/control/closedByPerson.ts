import type { Caller } from '../../protocol/caller';
import type { Tab } from '../tab';

/** The tabs of one session that a person closed. Their agents should not take that for a fault, or miss it. */
export class ClosedByPerson {
  readonly #ids = new Set<string>();
  /** By the id of a caller, the sentence on its current tab that it has yet to be told. */
  readonly #untold = new Map<string, string>();

  add({ id }: Tab): void {
    this.#ids.add(id);
  }

  /** Undefined for any other tab. */
  describe(tabId: string): string | undefined {
    return this.#ids.has(tabId) ? `Tab ${tabId} was closed by the person watching.` : undefined;
  }

  /** The caller's current tab has gone, so its calls go to another from now on. */
  noteLoss(callerId: string, { id }: Tab): void {
    const news = this.describe(id);
    if (news) this.#untold.set(callerId, news);
  }

  takeNews({ id }: Caller): string | undefined {
    const news = this.#untold.get(id);
    this.#untold.delete(id);
    return news;
  }
}
