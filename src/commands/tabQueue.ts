import type { Tab } from '../browser/tab';

/** Runs each tab's calls one after another. Tabs never wait for each other. */
export class TabQueue {
  readonly #tails = new WeakMap<Tab, Promise<unknown>>();

  add<Result>(tab: Tab, work: () => Promise<Result>): Promise<Result> {
    const result = (this.#tails.get(tab) ?? Promise.resolve()).then(work);
    this.#tails.set(tab, Promise.allSettled([result]));
    return result;
  }
}
