import type { ElementId } from '../protocol/pageApi';

/** One for each session, so that a ref is never reused, not even by another tab. */
export class RefCounter {
  #last = 0;

  next(): string {
    return `e${++this.#last}`;
  }

  hasGiven(ref: string | undefined): boolean {
    return Number(ref?.slice(1)) <= this.#last;
  }
}

/** The refs of one document's elements. */
export class DocumentRefs {
  readonly #counter: RefCounter;
  readonly #refs = new Map<ElementId, string>();
  readonly #ids = new Map<string, ElementId>();

  constructor(counter: RefCounter) {
    this.#counter = counter;
  }

  refOf(id: ElementId): string {
    const known = this.#refs.get(id);
    if (known) return known;
    const ref = this.#counter.next();
    this.#refs.set(id, ref);
    this.#ids.set(ref, id);
    return ref;
  }

  idOf(ref: string): ElementId | undefined {
    return this.#ids.get(ref);
  }

  forgetAll(): void {
    this.#ids.clear();
    this.#refs.clear();
  }

  forget(ids: readonly ElementId[]): void {
    for (const id of ids) {
      this.#ids.delete(this.#refs.get(id) ?? '');
      this.#refs.delete(id);
    }
  }
}
