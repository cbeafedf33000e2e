import { expect, onTestFinished, test } from 'vitest';
import { MAX_CALLS_AT_ONCE } from '../../src/commands/callLimits';
import { AGENT } from '../../src/faces/http/tokens';
import { PERSON } from '../../src/protocol/caller';
import { runtimeSetUp, startTestRuntime } from '../support/runtime';
import { startServe } from '../support/served';

test('a token with too many calls under way is refused until they end, and the person is not', async () => {
  const { pipeline, close } = await startTestRuntime();
  onTestFinished(close);
  const caller = { ...AGENT, id: 'busy', name: 'Busy' };
  const list = (who = caller) => pipeline.run(who, 'browser_session', { action: 'list' });
  const admitted = Array.from({ length: MAX_CALLS_AT_ONCE }, () => list());
  const [refused, persons] = [list(), list(PERSON)];
  await expect(refused).rejects.toMatchObject({
    code: 'limit_reached',
    message: expect.stringContaining('1000 calls'),
  });
  await Promise.all([...admitted, persons]);
  await expect(list()).resolves.toHaveProperty('text');
});

test('tiller serve logs a stall and a failure that nothing handles, and goes on', async () => {
  const { dataDir, root, remove } = await runtimeSetUp();
  onTestFinished(remove);
  const trouble = `process.on('SIGUSR2', () => {
    for (const end = Date.now() + 2100; Date.now() < end; );
    Promise.reject(new Error('Stray rejection'));
    throw new Error('Stray exception');
  })`;
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(trouble)}` };
  const tiller = await startServe([], { dataDir, cwd: root, env });
  tiller.child.kill('SIGUSR2');
  for (const line of [/WARN The event loop stalled ms=\d{4}/, /ERROR.*Stray rejection/, /ERROR.*Stray exception/]) {
    await expect.poll(() => tiller.output.stderr).toMatch(line);
  }
  expect((await tiller.tool('browser_session', { action: 'list' })).status).toBe(200);
  expect(await tiller.close()).toBe(0);
});
