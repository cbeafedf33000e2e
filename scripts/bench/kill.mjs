// How long browsers outlive the process that they belong to, when it gets no chance to close them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { withEditorWindow } from './editorWindow.mjs';
import { familyOf, isAlive, median } from './measure.mjs';
import { withTiller } from './serve.mjs';
import { SERVERS } from './servers.mjs';

const ROUNDS = 5;
const GIVE_UP_MS = 15_000;
const RESTART_LIMIT_MS = 60_000;
const BLANK = { url: 'about:blank' };
/** Starts a server on its own standard input and output, which stay open when it dies. */
const CLIENT = `child_process.spawn(process.execPath, process.argv.slice(1), { stdio: [3, 1, 'ignore'] })`;
const clientInfo = { name: 'benchmark', version: '1.0.0' };
const OPENING = [
  { id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } },
  { id: 2, method: 'tools/call', params: { name: 'browser_navigate', arguments: BLANK } },
];

export async function measureKill() {
  return {
    'tiller serve': await rowOf(killServer),
    'The client of tiller mcp': await rowOf(killClient),
    'The extension host': await withEditorWindow((window) => rowOf(() => killExtensionHost(window))),
  };
}

async function rowOf(kill) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await kill());
  return { medianMs: median(times), worstMs: Math.max(...times) };
}

/** From SIGKILL until no process that was below it is left. */
async function timeKill(pid) {
  const family = familyOf(pid);
  if (family.length < 3) throw new Error('There is no browser to outlive it.');
  const start = performance.now();
  process.kill(pid, 'SIGKILL');
  while (family.some(isAlive)) {
    if (performance.now() - start > GIVE_UP_MS) throw new Error(`Left: ${family.filter(isAlive).join(' ')}`);
    await delay(10);
  }
  return Math.round(performance.now() - start);
}

function killServer() {
  return withTiller(async ({ post, pid }) => {
    await post('/v1/tools/browser_navigate', BLANK);
    return timeKill(pid);
  });
}

async function killClient() {
  const folder = await mkdtemp(join(tmpdir(), 'tiller-bench-'));
  const stdio = ['ignore', 'pipe', 'ignore', 'pipe'];
  const client = spawn(process.execPath, ['-e', CLIENT, ...SERVERS.Tiller.args(folder)], { cwd: folder, stdio });
  const input = client.stdio[3];
  const replies = createInterface(client.stdout);
  try {
    for (const message of OPENING) {
      input.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
      await once(replies, 'line');
    }
    return await timeKill(client.pid);
  } finally {
    input.destroy();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function killExtensionHost({ page, load, dataDir }) {
  await load();
  const { origin, pid, agentToken } = await liveRecordIn(join(dataDir, 'runtimes'));
  const headers = { authorization: `Bearer ${agentToken}` };
  await fetch(`${origin}/v1/tools/browser_navigate`, { method: 'POST', headers, body: JSON.stringify(BLANK) });
  const killedAt = Date.now();
  const ms = await timeKill(pid);
  // VS Code starts another host, which would outlive a server that ended while it was starting.
  await untilNewRuntime(dataDir, killedAt);
  await page.goto('about:blank');
  return ms;
}

async function untilNewRuntime(dataDir, since) {
  while (!((await liveRecordIn(join(dataDir, 'runtimes')))?.writtenAt > since)) {
    if (Date.now() - since > RESTART_LIMIT_MS) throw new Error('VS Code started no new extension host.');
    await delay(200);
  }
}

async function liveRecordIn(folder) {
  const names = (await readdir(folder)).filter((name) => name.endsWith('.json'));
  // A runtime that starts deletes the records of dead ones.
  const texts = await Promise.all(names.map((name) => readFile(join(folder, name), 'utf8').catch(() => undefined)));
  const records = texts
    .filter(Boolean)
    .map((text) => JSON.parse(text))
    .filter(({ pid }) => isAlive(pid));
  return records.toSorted((a, b) => b.writtenAt - a.writtenAt)[0];
}
