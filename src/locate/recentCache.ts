/** Keeps the values that were used last, within a total size. Work under way is shared, and a failure is not kept. */
export class RecentCache<Value> {
  readonly #kept = new Map<string, { value: Promise<Value | undefined>; size: number }>();
  readonly #limit: number;
  readonly #sizeOf: (value: Value) => number;
  #size = 0;

  constructor(limit: number, sizeOf: (value: Value) => number) {
    this.#limit = limit;
    this.#sizeOf = sizeOf;
  }

  get(key: string, make: () => Promise<Value | undefined>): Promise<Value | undefined> {
    const known = this.#kept.get(key);
    const entry = known ?? { value: make(), size: 0 };
    this.#kept.delete(key);
    this.#kept.set(key, entry);
    if (known) return entry.value;
    const settle = (value?: Value): void => {
      if (this.#kept.get(key) !== entry) return;
      if (value === undefined) {
        this.#drop(key);
        return;
      }
      entry.size = this.#sizeOf(value);
      this.#size += entry.size;
      for (const oldest of this.#kept.keys()) {
        if (this.#size > this.#limit && oldest !== key) this.#drop(oldest);
      }
    };
    entry.value.then(settle, () => settle());
    return entry.value;
  }

  #drop(key: string): void {
    this.#size -= this.#kept.get(key)?.size ?? 0;
    this.#kept.delete(key);
  }
}
