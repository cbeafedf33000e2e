import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { browserPids, isAlive } from '../support/browserPids';
import { connectHttp } from '../support/mcpClient';
import { runtimeSetUp } from '../support/runtime';
import { startServe } from '../support/served';
import { CLI, cliEnv, runTiller, spawnTiller } from '../support/tillerProcess';

const clientInfo = { name: 'bare', version: '1' };
const OPEN_A_SESSION = [
  { id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } },
  { id: 2, method: 'tools/call', params: { name: 'browser_session', arguments: { action: 'create' } } },
]
  .map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  .join('');

async function setUp() {
  const { dataDir, root, remove } = await runtimeSetUp();
  onTestFinished(remove);
  const inData = (folder: string) => readdir(join(dataDir, folder));
  return {
    place: { dataDir, cwd: root },
    start(...args: string[]) {
      const tiller = spawnTiller(args, { dataDir, cwd: root });
      onTestFinished(() => void tiller.child.kill('SIGKILL'));
      return tiller;
    },
    browserPid: async () => (await browserPids(dataDir))[0],
    async expectNothingLeft(browserPid: number) {
      expect(isAlive(browserPid)).toBe(false);
      expect([await inData('sessions'), await inData('runtimes')]).toEqual([[], []]);
    },
  };
}

describe('tiller mcp', () => {
  test.each(['the end of input', 'SIGINT', 'SIGTERM', 'SIGHUP'] as const)(
    'prints only protocol, and exits with its browser on %s',
    async (ending) => {
      const { start, browserPid, expectNothingLeft } = await setUp();
      const { child, output, exited } = start('mcp', '--log-level', 'debug');
      child.stdin.write(`not JSON\n${OPEN_A_SESSION}`);
      await expect.poll(() => output.stdout).toContain('cdpUrl');
      const pid = await browserPid();
      if (ending === 'the end of input') child.stdin.end();
      else child.kill(ending);

      expect(await exited).toBe(0);
      await expectNothingLeft(pid);
      const lines = output.stdout.trimEnd().split('\n');
      expect(lines.map((line) => JSON.parse(line))).toMatchObject([{ error: { code: -32700 } }, { id: 1 }, { id: 2 }]);
      expect(output.stderr).toContain('Session closed');
      expect(output.stderr).toMatch(/dashboard, with the owner's token from \S+tokens\.json/);
      expect(output.stderr).not.toMatch(/[\da-f]{48}/);
    },
  );

  test('exits with its browser when its parent dies, though its input stays open', async () => {
    const { place, browserPid, expectNothingLeft } = await setUp();
    // Node closes a dead child's standard input, so the input is another descriptor.
    const script = `child_process.spawn(process.execPath, [process.argv[1], 'mcp'], { stdio: [3, 1, 'ignore'] })`;
    const parent = spawn(process.execPath, ['-e', script, CLI], {
      cwd: place.cwd,
      env: cliEnv(place.dataDir),
      stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
    });
    const [, output, , input] = parent.stdio as unknown as [null, NodeJS.ReadStream, null, NodeJS.WriteStream];
    onTestFinished(() => void input.destroy());
    let printed = '';
    output.on('data', (text) => (printed += text));
    input.write(OPEN_A_SESSION);
    await expect.poll(() => printed).toContain('cdpUrl');
    const pid = await browserPid();

    parent.kill('SIGKILL');
    await Promise.all([once(parent, 'exit'), finished(output, { writable: false })]);
    await expectNothingLeft(pid);
  });
});

test('tiller serve prints its dashboard and a snippet that works, and leaves nothing behind', async () => {
  const { start, browserPid, expectNothingLeft } = await setUp();
  const { child, output, exited } = start('serve', '--port', '0', '--log-level', 'debug', '--log-format', 'json');
  await expect.poll(() => output.stdout).toMatch(/\n\}\n$/);
  const [, origin, ownerToken] = /^(http:\/\/127\.0\.0\.1:\d+)\/dashboard#token=(\w+)\n/.exec(output.stdout) ?? [];
  const { url, headers } = JSON.parse(output.stdout.slice(output.stdout.indexOf('{'))).mcpServers.tiller;
  const agentToken = headers.Authorization.replace('Bearer ', '');
  expect(url).toBe(`${origin}/mcp`);
  expect(agentToken).not.toBe(ownerToken);

  const mcp = await connectHttp(origin, agentToken);
  onTestFinished(() => mcp.client.close());
  await mcp.call('browser_session', { action: 'create' });
  const pid = await browserPid();
  child.kill('SIGTERM');
  expect(await exited).toBe(0);
  await expectNothingLeft(pid);
  const entries = output.stderr.trimEnd().split('\n');
  expect(entries.map((line) => JSON.parse(line).message)).toContain('Session closed');
  expect(output.stderr).not.toMatch(/[\da-f]{48}/);
});

test('a killed tiller serve leaves no browser, and the next start clears its files', async () => {
  const { place, browserPid, expectNothingLeft } = await setUp();
  const killed = await startServe([], place);
  await killed.tool('browser_navigate', { url: 'about:blank' });
  const pid = await browserPid();
  killed.child.kill('SIGKILL');
  await expect.poll(() => isAlive(pid)).toBe(false);

  expect((await runTiller(['read', 'about:blank'], place)).code).toBe(0);
  await expectNothingLeft(pid);
});

test.each(['serve --port 0', 'mcp', 'read about:blank'])('as root, tiller %s needs allowRoot', async (command) => {
  const { place } = await setUp();
  const asRoot = '--import=data:text/javascript,process.getuid=()=>0';
  const env = { TILLER_ALLOW_ROOT: undefined, NODE_OPTIONS: asRoot };
  expect(await runTiller(command.split(' '), { ...place, env })).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^invalid_config: .*--allow-root/),
  });
});
