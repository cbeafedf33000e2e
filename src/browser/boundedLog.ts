/** Keeps the newest entries, numbered from 1, and counts those it dropped. */
export class BoundedLog<Entry extends { id: number }> {
  readonly #limit: number;
  readonly #entries = new Map<number, Entry>();
  #lastId = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get lastId(): number {
    return this.#lastId;
  }

  get dropped(): number {
    return this.#lastId - this.#entries.size;
  }

  add(make: (id: number) => Entry): Entry {
    const entry = make(++this.#lastId);
    this.#entries.set(entry.id, entry);
    this.#entries.delete(entry.id - this.#limit);
    return entry;
  }

  get(id: number): Entry | undefined {
    return this.#entries.get(id);
  }

  after(id: number): Entry[] {
    return [...this.#entries.values()].filter((entry) => entry.id > id);
  }
}
