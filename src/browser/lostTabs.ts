import type { Caller } from '../protocol/caller';
import type { Tab } from './tab';

/** The tabs of one session that crashed, or that a person closed. Their agents should not miss that. */
export class LostTabs {
  readonly #closedByPerson = new Set<string>();
  readonly #crashed = new Set<string>();
  /** By the id of a caller, the sentence on its current tab that it has yet to be told. */
  readonly #untold = new Map<string, string>();

  addClosedByPerson({ id }: Tab): void {
    this.#closedByPerson.add(id);
  }

  addCrashed({ id }: Tab): void {
    this.#crashed.add(id);
  }

  wasClosedByPerson({ id }: Tab): boolean {
    return this.#closedByPerson.has(id);
  }

  /** Undefined for any other tab. */
  describe(tabId: string): string | undefined {
    if (this.#crashed.has(tabId)) return `Tab ${tabId} crashed, so its page and refs are gone.`;
    return this.#closedByPerson.has(tabId) ? `Tab ${tabId} was closed by the person watching.` : undefined;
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
