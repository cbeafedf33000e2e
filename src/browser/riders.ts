import type { PageApi } from '../protocol/pageApi';
import type { PageMethod, PageResult } from './pageDocument';

interface Rider {
  call: [PageMethod, unknown[]];
  answer(result: unknown): void;
}

/** Questions for one document that are worth no round trip. They go with its next call, and are answered before it. */
export class Riders {
  #waiting: Rider[] = [];

  get isEmpty(): boolean {
    return this.#waiting.length === 0;
  }

  /** Resolves to undefined if the document does not answer. It stays open for as long as no call is made. */
  ask<Method extends PageMethod>(
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<NonNullable<PageResult<Method>> | undefined> {
    return new Promise((resolve) => {
      // The page script is built from the same types.
      const answer = (result: unknown): void => resolve((result as PageResult<Method>) ?? undefined);
      this.#waiting.push({ call: [method, args], answer });
    });
  }

  take(): Rider[] {
    return this.#waiting.splice(0);
  }
}
