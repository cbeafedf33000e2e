import { createContext } from 'preact';
import { useContext, useState } from 'preact/hooks';

/** The drawer has one for as long as it shows the same runtime, whose ids may be among the values. */
export const MemoryContext = createContext(new Map<string, unknown>());

/** State that outlasts a switch to another view and back. */
export function useRemembered<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const remembered = useContext(MemoryContext);
  // A key is only ever used with one type.
  const [value, setValue] = useState((remembered.get(key) as Value | undefined) ?? initial);
  const remember = (next: Value): void => {
    remembered.set(key, next);
    setValue(next);
  };
  return [value, remember];
}
