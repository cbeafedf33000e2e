import { useLayoutEffect, useState } from 'preact/hooks';
import { Emitter } from '../src/protocol/emitter';

/** One immutable value, and who wants to know when it is replaced. */
export class Store<State extends object> {
  readonly onChange = new Emitter();
  #state: State;

  constructor(initial: State) {
    this.#state = initial;
  }

  get state(): State {
    return this.#state;
  }

  update(change: Partial<State>): void {
    this.#state = { ...this.#state, ...change };
    this.onChange.emit();
  }
}

/** One field of a store. The component renders again only when that field changes. */
export function useField<State extends object, Key extends keyof State>(store: Store<State>, key: Key): State[Key] {
  const [, setSeen] = useState(store.state[key]);
  useLayoutEffect(() => {
    const read = (): void => setSeen(() => store.state[key]);
    read();
    return store.onChange.on(read);
  }, [store, key]);
  return store.state[key];
}
