import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../src/protocol/errors';

export type Answer<Value> = { value: Value } | { problem: string } | undefined;

/** Asks again whenever `version` changes. The last answer stays meanwhile, and one question is out at a time. */
export function useAnswer<Value>(ask: () => Promise<Value>, version = ''): Answer<Value> {
  const [state, setState] = useState<{ answer: Answer<Value>; version: string }>();
  const isStale = state?.version !== version;
  useEffect(() => {
    if (!isStale) return;
    ask().then(
      (value) => setState({ answer: { value }, version }),
      (error: unknown) => setState({ answer: { problem: messageOf(error) }, version }),
    );
  }, [isStale, state]);
  return state?.answer;
}
