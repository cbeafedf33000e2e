import { spawnSync } from 'node:child_process';
import { mkdir, readdir, readFile, stat, symlink, writeFile } from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { joinRuntime } from '../../src/runtime/joinRuntime';
import { holdRuntime } from '../../src/runtime/lazyRuntime';
import { startRuntime } from '../../src/runtime/runtime';
import { RecordFile, recordsDir } from '../../src/store/recordFile';
import { connectStdio } from '../support/mcpClient';
import { runtimeSetUp } from '../support/runtime';
import { localServer } from './localServer';
import { addProbeCommands, waits } from './probeCommands';

beforeAll(addProbeCommands);

async function setUp() {
  const place = await runtimeSetUp();
  const { options, host, dataDir, root } = place;
  onTestFinished(place.remove);
  return {
    ...place,
    async start(roots = [root]) {
      const runtime = await startRuntime(options, { ...host, roots: () => roots });
      onTestFinished(runtime.close);
      return runtime;
    },
    async originFor(folder = root) {
      const joined = await joinRuntime({ dataDir, folder, tools: 'all' }, host.log);
      joined?.socket.destroy();
      return joined?.origin;
    },
    async connect(args?: string[], env?: NodeJS.ProcessEnv) {
      const mcp = await connectStdio({ dataDir, cwd: root, args, env });
      onTestFinished(mcp.close);
      return mcp;
    },
    records: async () => (await readdir(recordsDir(dataDir))).map((name) => join(recordsDir(dataDir), name)),
  };
}

test("a record is owner-only, lacks the owner's token, follows the roots and goes with its runtime", async () => {
  const { start, records, originFor, root } = await setUp();
  const roots: string[] = [];
  const runtime = await start(roots);
  const [file] = await records();
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  expect(await readFile(file, 'utf8')).not.toContain(runtime.ownerToken);
  expect(await originFor()).toBeUndefined();
  roots.push(root);
  await runtime.rootsChanged();
  expect(await originFor()).toBe(runtime.origin);
  await Promise.all([runtime.rootsChanged(), runtime.close(), runtime.rootsChanged()]);
  expect(await records()).toEqual([]);
});

test('the deepest root that holds the folder wins', async () => {
  const { start, originFor, root, folder } = await setUp();
  await Promise.all(['app/src', 'app-two'].map((name) => mkdir(join(root, name), { recursive: true })));
  await symlink(join(root, 'app'), join(folder, 'link'));
  const inner = await start([join(folder, 'link')]);
  const outer = await start();
  expect(await originFor(join(root, 'app/src'))).toBe(inner.origin);
  expect(await originFor(join(root, 'app-two'))).toBe(outer.origin);
  expect(await originFor(folder)).toBeUndefined();
});

test('stale records are cleared, and no token goes to whatever has their port', async () => {
  const { records, originFor, root, dataDir } = await setUp();
  const heard: string[] = [];
  const stranger = await localServer((request, response) => {
    heard.push(JSON.stringify([request.url, request.headers]));
    response.end('{"status":"ok","name":"tiller","proof":"a guess"}');
  });
  onTestFinished(stranger.close);
  const record = { origin: stranger.origin, roots: [root], agentToken: 'secret-token', key: 'secret-key' };
  await new RecordFile(dataDir, console.error).write({ ...record, pid: process.pid });
  await new RecordFile(dataDir, console.error).write({
    ...record,
    pid: spawnSync(process.execPath, ['--version']).pid,
  });
  await writeFile(join(recordsDir(dataDir), 'damaged.json'), '{');
  const newer = join(recordsDir(dataDir), 'newer.json');
  await writeFile(newer, '{"version":2}');

  expect(await originFor()).toBeUndefined();
  expect(heard).toEqual([expect.not.stringContaining('secret')]);
  expect(await records()).toEqual([newer]);
});

test("a runtime is found again after the machine's name has changed", async () => {
  const { start, originFor } = await setUp();
  const runtime = await start();
  const renamed = vi.spyOn(os, 'hostname').mockReturnValue('on-another-network');
  syncBuiltinESMExports();
  onTestFinished(() => {
    renamed.mockRestore();
    syncBuiltinESMExports();
  });
  await expect.poll(originFor).toBe(runtime.origin);
});

test('a runtime flag means a runtime of its own, which nothing joins', async () => {
  const { start, connect, originFor } = await setUp();
  const runtime = await start();
  const own = await connect(['--max-sessions', '2']);
  await expect(own.call('probe_echo', { text: 'joined' })).rejects.toThrow(/^not_found/);
  await runtime.close();
  expect(await originFor()).toBeUndefined();
});

test('a joined command needs no allowRoot, and leaves no browser even when it is killed', async () => {
  const { start, connect } = await setUp();
  const { sessions } = await start();
  const mcp = await connect([], { TILLER_ALLOW_ROOT: 'false' });
  await mcp.call('browser_session', { action: 'create' });
  expect(sessions.all).toHaveLength(1);
  process.kill(mcp.pid, 'SIGKILL');
  await expect.poll(() => sessions.all).toEqual([]);
});

test('a joined command says that its runtime has gone, and finds the next one', async () => {
  const { start, connect, folder } = await setUp();
  const first = await start();
  await start([folder]);
  const mcp = await connect();
  await mcp.call('probe_echo', { text: 'before' });
  const interrupted = expect(mcp.call('probe_wait', { label: 'reload' })).rejects.toThrow(
    /^session_gone: .*during this call/,
  );
  await expect.poll(() => waits.started).toContain('reload');
  await first.close();
  await interrupted;
  await expect(mcp.call('probe_echo', { text: 'between' })).rejects.toThrow(/^session_gone: .*has closed/);

  const waiting = mcp.call('probe_echo', { text: 'after' });
  const second = await start();
  expect(await waiting).toMatch(/restarted.*\nafter$/);
  expect(await mcp.call('probe_echo', { text: 'later' })).toBe('later');
  expect(second.sessions.all).toEqual([]);
  await mcp.call('browser_session', { action: 'create' });
  expect(second.sessions.all.map(({ creator }) => creator.name)).toEqual(['test client']);
});

test('a held runtime starts once, on the first request that needs it', async () => {
  const { options, host, connect, records } = await setUp();
  const held = await holdRuntime(options, host, () => import('../../src/runtime/runtime'));
  onTestFinished(held.close);
  let starts = 0;
  held.onStart.on(() => starts++);
  expect((await fetch(`${held.origin}/health`)).status).toBe(200);
  expect((await fetch(`${held.origin}/mcp`, { headers: { origin: 'http://other.test' } })).status).toBe(403);
  expect(held.current).toBeUndefined();

  const [mcp] = await Promise.all([connect(), connect()]);
  expect(await mcp.call('probe_echo', { text: 'joined' })).toBe('joined');
  expect(await held.start()).toBe(held.current);
  expect(starts).toBe(1);
  await held.close();
  expect(await records()).toEqual([]);
  await expect(held.start()).rejects.toThrow('shutting down');
});

test('holding a runtime loads none of it, and no package but those that read its settings', async () => {
  const entryPoints = [join(import.meta.dirname, '../../src/runtime/lazyRuntime.ts')];
  const { metafile } = await build({
    entryPoints,
    bundle: true,
    platform: 'node',
    external: ['./runtime'],
    write: false,
    metafile: true,
  });
  const files = Object.keys(metafile.inputs);
  const packages = new Set(files.flatMap((file) => /node_modules\/([^/]+)/.exec(file)?.[1] ?? []));
  expect([...packages].sort()).toEqual(['ipaddr.js', 'jsonc-parser', 'smol-toml', 'zod']);
  expect(files.filter((file) => /^src\/(browser|commands|cdp)\//.test(file))).toEqual([]);
});
