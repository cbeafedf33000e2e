/** Keeps the newest entries, numbered from 1, within a count and a size, and counts those it dropped. */
export class BoundedLog<Entry extends { id: number }> {
  readonly #limit: number;
  readonly #sizeLimit: number;
  readonly #kept = new Map<number, { entry: Entry; size: number }>();
  #lastId = 0;
  #size = 0;

  constructor(limit: number, sizeLimit = Infinity) {
    this.#limit = limit;
    this.#sizeLimit = sizeLimit;
  }

  get lastId(): number {
    return this.#lastId;
  }

  /** Also the id of the last one dropped, since the oldest go first. */
  get dropped(): number {
    return this.#lastId - this.#kept.size;
  }

  add(make: (id: number) => Entry): Entry {
    const entry = make(++this.#lastId);
    this.#kept.set(entry.id, { entry, size: 0 });
    this.#trim();
    return entry;
  }

  /** Counts more of an entry towards the size limit, or less if the size is negative. */
  charge({ id }: Entry, size: number): void {
    const kept = this.#kept.get(id);
    if (!kept) return;
    kept.size += size;
    this.#size += size;
    this.#trim();
  }

  get(id: number): Entry | undefined {
    return this.#kept.get(id)?.entry;
  }

  after(id: number): Entry[] {
    return [...this.#kept.values()].map(({ entry }) => entry).filter((entry) => entry.id > id);
  }

  #trim(): void {
    while (this.#kept.size > this.#limit || this.#size > this.#sizeLimit) {
      const oldest = this.dropped + 1;
      this.#size -= this.#kept.get(oldest)?.size ?? 0;
      this.#kept.delete(oldest);
    }
  }
}
