import type { PageDocument, PageMethod, PageResult } from '../browser/pageDocument';
import type { FoundQuery } from '../protocol/locator';
import type { PageApi } from '../protocol/pageApi';
import { within } from '../protocol/within';

/** Long enough for a transient text to go, which is then no use as a check. */
const IDLE_MS = 1000;
const ANSWER_LIMIT_MS = 1000;

/** The record's questions to pages. Each rides on a call that is made anyway, or on one of its own if none comes. */
export class Questions {
  readonly #asked = new Set<PageDocument>();
  readonly #open = new Set<Promise<unknown>>();
  #timer: NodeJS.Timeout | undefined;

  ask<Method extends PageMethod>(
    document: PageDocument,
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<NonNullable<PageResult<Method>> | undefined> {
    this.#asked.add(document);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.send(), IDLE_MS).unref();
    return document.riders.ask(method, ...args);
  }

  /** The links that lead into a document, none for the main one. Undefined if one of its frames has no locator. */
  async framesOf({ owner }: PageDocument): Promise<FoundQuery[] | undefined> {
    if (!owner) return [];
    const [outer, frame] = await Promise.all([
      this.framesOf(owner.document),
      this.ask(owner.document, 'describe', owner.id, null),
    ]);
    const links = frame?.locator;
    const last = links?.at(-1);
    return outer && links && last && [...outer, ...links.slice(0, -1), { ...last, frame: true }];
  }

  /** Work that `answered` waits for. */
  follow(work: Promise<unknown>): void {
    this.#open.add(work);
    void work.finally(() => this.#open.delete(work));
  }

  /** Sends what still waits, and waits for no answer. `carrier` is spared, since it is about to be called. */
  send(carrier?: PageDocument): void {
    for (const document of this.#asked) {
      if (document === carrier) continue;
      this.#asked.delete(document);
      // A failed call answers its riders with nothing.
      if (!document.riders.isEmpty) void Promise.allSettled([document.call('idle')]);
    }
  }

  /** A page that is stuck, or held by a dialog, is not waited for long. */
  async answered(): Promise<void> {
    this.send();
    if (this.#open.size > 0) await within(ANSWER_LIMIT_MS, Promise.all(this.#open));
  }
}
