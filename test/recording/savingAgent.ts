import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { useTracingAgent } from './tracing';

export const SLOW = { timeout: 180_000 };

export function useSavingAgent() {
  const { agent, trace } = useTracingAgent();
  const codeOf = (file: string) => readFile(join(agent.runtime.root, file), 'utf8');

  /** Saves the run as a test, once its replay has gone as recorded. The next run starts afresh. */
  async function saveAs(name: string): Promise<string> {
    await trace('test', { path: `${name}.spec.ts` });
    const code = await codeOf(`${name}.spec.ts`);
    expect.soft(await trace('replay'), name).toMatch(/^All \d+ steps went as recorded\.$/);
    await agent.call('browser_session', { action: 'close' });
    return code;
  }

  return { agent, trace, saveAs };
}
