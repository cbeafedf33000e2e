import { onTestFinished } from 'vitest';
import type { Options } from '../../src/protocol/options';
import type { TestRuntime } from './runtime';

/** Changes options that a runtime reads at each call, until the test ends or the returned function is called. */
export function withOptions({ options }: TestRuntime, changes: Partial<Options>): () => void {
  const before = { ...options };
  const restore = () => void Object.assign(options, before);
  Object.assign(options, changes);
  onTestFinished(restore);
  return restore;
}
