// How long a stop takes under load, and what the stop, the audit log and the usage ledger add to a call.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { WebSocket } from 'ws';
import { importSource } from '../importSource.mjs';
import { PROJECT_DIR } from '../run.mjs';
import { median, withSite } from './measure.mjs';
import { withTiller } from './serve.mjs';

const ROUNDS = 7;
const AGENTS = 4;
const CALLS_EACH = 10;
const TOKENS = 50;
const WARM_UP_MS = 700;
const REVOKE_LIMIT_MS = 5000;
const RECORDED_CALLS = 20_000;

const { AuditLog } = await importSource('src/store/audit/auditLog.ts');
const { issueToken, listIssued } = await importSource('src/store/issuedTokens.ts');
const { KillSwitch } = await importSource('src/store/killSwitch.ts');
const { UsageLedger } = await importSource('src/store/usageLedger.ts');

/** It keeps changing, so that each snapshot walks it. */
const PAGE = `<!doctype html><title>Berths</title>${'<p>Berth <a href="/">Book</a>'.repeat(1000)}
  <script>setInterval(() => (document.documentElement.dataset.now = Date.now()), 50)</script>`;

const STOPPERS = {
  'POST /v1/stop': ({ post }) => post('/v1/stop'),
  'From another process': ({ dataDir }) => new KillSwitch(dataDir, console).stop({ caller: 'benchmark' }),
  "tiller stop, with Node's start": ({ dataDir }) =>
    promisify(execFile)(process.execPath, [join(PROJECT_DIR, 'dist/cli.js'), 'stop', '--data-dir', dataDir]),
  'The floor: a Node that only writes the file': ({ dataDir }) =>
    promisify(execFile)(process.execPath, ['-e', "fs.writeFileSync(process.argv[1], '')", join(dataDir, 'stop.json')]),
};

export async function measureStop() {
  const stops = await withSite(
    () => PAGE,
    (site) => withTiller((tiller) => measureStops(tiller, site)),
  );
  return { ...stops, 'Added to a call': await measureRecords() };
}

async function measureStops(tiller, site) {
  const agents = await Promise.all(Array.from({ length: AGENTS }, () => connectAgent(tiller, site)));
  const rows = {};
  for (const [name, stop] of Object.entries(STOPPERS)) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await timeOneStop(tiller, agents, stop));
    const [cutOff, answered] = ['cutOffMs', 'answeredMs'].map((key) => times.map((time) => time[key]));
    rows[name] = {
      cutOffMs: Math.round(median(cutOff)),
      worstCutOffMs: Math.round(Math.max(...cutOff)),
      medianMs: Math.round(median(answered)),
      worstMs: Math.round(Math.max(...answered)),
    };
  }
  await Promise.all(agents.map(({ client }) => client.close()));
  return rows;
}

async function connectAgent({ origin, headers }, url) {
  const client = new Client({ name: 'benchmark', version: '1.0.0' });
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', origin), { requestInit: { headers } }));
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  };
  await call('browser_navigate', { url });
  return { client, call };
}

async function timeOneStop(tiller, agents, stop) {
  for (let index = 0; index < TOKENS; index++) {
    await issueToken(tiller.dataDir, { name: `t${index}`, scopes: ['read'] });
  }
  const sockets = await Promise.all(agents.map(openBusySocket));
  const calls = agents.flatMap((agent) => Array.from({ length: CALLS_EACH }, () => snapshotUntilStopped(agent)));
  const closings = sockets.map((socket) => new Promise((done) => socket.on('close', done)));
  const cutOffAt = Promise.all(closings).then(() => performance.now());
  const ended = Promise.all([...calls, cutOffAt]);
  await delay(WARM_UP_MS);

  const start = performance.now();
  const revoked = ended.then(() => untilRevoked(tiller)).then(() => performance.now() - start);
  const [answeredMs] = await Promise.all([revoked, stop(tiller)]);
  await tiller.post('/v1/resume');
  return { cutOffMs: (await cutOffAt) - start, answeredMs };
}

async function untilRevoked({ dataDir }) {
  const deadline = Date.now() + REVOKE_LIMIT_MS;
  while (listIssued(dataDir).length > 0) {
    if (Date.now() > deadline) throw new Error('A token outlived the stop.');
    await delay(2);
  }
}

/** A raw client that sends its next call as soon as the last is answered. */
async function openBusySocket({ call }) {
  const socket = new WebSocket(/ws:\/\/\S+token=\w+/.exec(await call('browser_session', { action: 'info' }))[0]);
  let id = 0;
  const ask = () => socket.send(JSON.stringify({ id: ++id, method: 'Target.getTargets' }));
  await once(socket, 'open');
  // The stop resets the connection.
  socket.on('message', ask).on('error', () => undefined);
  ask();
  return socket;
}

async function snapshotUntilStopped({ call }) {
  try {
    for (;;) await call('browser_snapshot');
  } catch (error) {
    if (!error.message.startsWith('stopped')) throw error;
  }
}

/** All that the pipeline does for the three on one call, with the events that it causes in the stop's watcher. */
async function measureRecords() {
  const dataDir = await mkdtemp(join(tmpdir(), 'tiller-bench-'));
  const [killSwitch, audit, ledger] = [
    new KillSwitch(dataDir, console),
    new AuditLog(dataDir),
    new UsageLedger(dataDir),
  ];
  const stopWatching = killSwitch.watch();
  const who = { token: 'agent', caller: 'benchmark', session: 's1a2b3c', tab: 't1', origin: 'https://example.com' };
  const times = [];
  for (let index = 0; index < RECORDED_CALLS; index++) {
    const start = performance.now();
    killSwitch.admit();
    audit.record({ event: 'call', command: 'browser_act', steps: ['click'], ...who });
    ledger.add({ operation: 'browser_act', outcome: 'ok', ms: 30 });
    await nextTurn();
    times.push(performance.now() - start);
  }
  stopWatching();
  await rm(dataDir, { recursive: true });
  const rounded = (ms) => Number(ms.toFixed(2));
  const p99 = times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.99)];
  return { medianMs: rounded(median(times)), p99Ms: rounded(p99), worstMs: rounded(Math.max(...times)) };
}
