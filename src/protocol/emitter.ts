export type Unsubscribe = () => void;

/** One typed event. Subscribing returns the way to undo it. */
export class Emitter<Value = void> {
  readonly #listeners = new Set<(value: Value) => void>();

  on(listener: (value: Value) => void): Unsubscribe {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(value: Value): void {
    for (const listener of [...this.#listeners]) listener(value);
  }
}
