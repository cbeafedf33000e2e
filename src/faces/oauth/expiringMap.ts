/** Holds each value for a set time. When it is full, the oldest gives way. */
export class ExpiringMap<Value> {
  readonly #lifetimeMs: number;
  readonly #limit: number;
  readonly #entries = new Map<string, { value: Value; expiresAt: number }>();

  constructor(lifetimeMs: number, limit: number) {
    this.#lifetimeMs = lifetimeMs;
    this.#limit = limit;
  }

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.expiresAt > Date.now() ? entry.value : undefined;
  }

  set(key: string, value: Value): void {
    for (const [oldest, { expiresAt }] of this.#entries) {
      if (this.#entries.size < this.#limit && expiresAt > Date.now()) break;
      this.#entries.delete(oldest);
    }
    this.#entries.set(key, { value, expiresAt: Date.now() + this.#lifetimeMs });
  }

  delete(key: string): void {
    this.#entries.delete(key);
  }
}
