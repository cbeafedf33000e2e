import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pageText, useAgent } from '../support/agent';
import { connectHttp } from '../support/mcpClient';

const VISITS = `<script>document.write('Visit ' + (localStorage.n = +(localStorage.n ?? 0) + 1))</script>`;

describe('sessions', () => {
  const agent = useAgent({ maxSessions: 2 });
  const session = (action: string, more = {}) => agent.call('browser_session', { action, ...more });
  const folders = () => readdir(join(agent.runtime.dataDir, 'sessions'));

  test('are apart from each other, limited in number, and leave no files', async () => {
    const url = agent.site.page(VISITS);
    const visit = async (more = {}) => pageText(await agent.call('browser_navigate', { url, ...more }));
    expect(await visit()).toBe('Visit 1');
    const [first] = /^s\w+/.exec(await session('list')) ?? [];
    await session('create');
    expect(await visit()).toBe('Visit 1');
    expect(await visit({ session: first })).toBe('Visit 2');
    await expect(session('create')).rejects.toThrow(/^limit_reached: .*maxSessions/);

    await session('close');
    await session('close', { session: first });
    expect(await folders()).toEqual([]);
    await expect(visit({ session: first })).rejects.toThrow(/^not_found/);
  });

  test('are one for each connection, and end with it', async () => {
    const other = await connectHttp(agent.runtime.origin, agent.runtime.agentToken);
    await Promise.all([
      agent.open('<h1>Mine</h1>'),
      other.call('browser_navigate', { url: agent.site.page('<h1>Theirs</h1>') }),
    ]);
    expect(pageText(await agent.snapshot())).toBe('# Mine');
    await other.close();
    await expect.poll(folders).toHaveLength(1);
  });
});

describe('an idle session', () => {
  const agent = useAgent({ idleTimeoutMs: 1500 });

  test('closes, though never during a call, and the next call says so', async () => {
    await agent.open(VISITS);
    expect(await agent.act({ action: 'wait', timeoutMs: 2000 })).toBe('Done.\nNothing on the page changed.');
    await expect.poll(() => agent.runtime.sessions.all).toHaveLength(0);
    expect(await agent.open(VISITS)).toMatch(/^Session \w+ was closed because it was idle[^]*Visit 1/);
  });
});
