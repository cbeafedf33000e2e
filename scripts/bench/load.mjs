// Eight MCP clients open, use and close sessions, and what the server holds is compared before and after.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { familyOf, withSite } from './measure.mjs';
import { withTiller } from './serve.mjs';

const CLIENTS = 8;
const SESSIONS = 200;
const ACTIONS_EACH = 50;
/** Those of the first 1,000 actions. */
const WARM_UP_SESSIONS = 20;
/** Longer than idle connections are kept. */
const REST_MS = 6000;

/** Every reply names the page's berth, so one that reaches the wrong session shows. */
const counter = (path) => `<!doctype html><title>Count</title><output>${path.slice(1)} at 0</output>
  <button onclick="document.querySelector('output').value = '${path.slice(1)} at ' + ++count">Add</button>
  <script>count = 0</script>`;

export function measureLoad() {
  return withSite(counter, (site) => withTiller((tiller) => measure(tiller, site), ['--max-sessions', '16']));
}

async function measure(tiller, site) {
  const tally = { sessions: 0, actions: 0, failures: 0, wrongReplies: 0 };
  const start = performance.now();
  const runUntil = async (total) => {
    const work = async () => {
      while (tally.sessions < total) await runSession(tiller, site, tally);
    };
    await Promise.all(Array.from({ length: CLIENTS }, work));
    const seconds = Math.round((performance.now() - start) / 1000);
    return { ...tally, seconds, ...(await heldBy(tiller)) };
  };
  return { 'After the first': await runUntil(WARM_UP_SESSIONS), 'At the end': await runUntil(SESSIONS) };
}

async function runSession({ origin, headers }, site, tally) {
  const berth = `berth-${++tally.sessions}`;
  const client = new Client({ name: berth, version: '1.0.0' });
  const transport = new StreamableHTTPClientTransport(new URL('/mcp', origin), { requestInit: { headers } });
  await client.connect(transport);
  const call = async (name, input, expected = '') => {
    const { isError, content } = await client.callTool({ name, arguments: input });
    const { text } = content[0];
    if (isError || !text.includes(expected)) console.error(`${berth}, ${name}: ${text}`);
    if (isError) tally.failures++;
    else if (!text.includes(expected)) tally.wrongReplies++;
    return text;
  };
  const page = await call('browser_navigate', { url: `${site}/${berth}` }, `${berth} at 0`);
  const steps = [{ action: 'click', ref: /"Add" \[(e\d+)/.exec(page)?.[1] }];
  for (let count = 1; count <= ACTIONS_EACH; count++) {
    await call('browser_act', { steps }, `${berth} at ${count}`);
    tally.actions++;
  }
  await call('browser_session', { action: 'close' });
  await transport.terminateSession();
  await client.close();
}

async function heldBy({ pid, dataDir, heapBytes }) {
  await sleep(REST_MS);
  return {
    childProcesses: familyOf(pid).length - 1,
    sessionFolders: readdirSync(join(dataDir, 'sessions')).length,
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    heapMiB: Number(((await heapBytes()) / 2 ** 20).toFixed(1)),
  };
}
