// Tiller and its peer, each started over stdio and asked for the same things in its own words.
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { BROWSER } from '../browser.mjs';
import { installApart } from '../installApart.mjs';
import { PROJECT_DIR } from '../run.mjs';

const PEER_VERSION = '0.0.86';
/** Apart from the project's own dependencies, since it brings another version of Playwright. */
const PEER_DIR = join(PROJECT_DIR, 'node_modules/.cache', `playwright-mcp-${PEER_VERSION}`);
const PEER_CLI = join(PEER_DIR, 'node_modules/@playwright/mcp/cli.js');
const CALL_LIMIT_MS = 120_000;

const isRoot = process.getuid?.() === 0;

const tiller = {
  args: (folder) => [
    join(PROJECT_DIR, 'dist/cli.js'),
    'mcp',
    `--executable-path=${BROWSER}`,
    `--data-dir=${join(folder, 'data')}`,
    '--allowed-hosts=127.0.0.1',
    `--call-timeout-ms=${CALL_LIMIT_MS}`,
    ...(isRoot ? ['--allow-root'] : []),
  ],
  refPattern: (name) => new RegExp(`"${name}" \\[(e\\d+)`),
  open: (call, url) => call('browser_navigate', { url }),
  snapshot: (call) => call('browser_snapshot', { maxChars: 2_000_000 }),
  fillAndClick: (call, fields, ref) => {
    const steps = [...fields.map((field) => ({ action: 'fill', ...field })), { action: 'click', ref }];
    return call('browser_act', { steps });
  },
};

/** Its replies leave the page out, so seeing a result takes a snapshot. */
const playwrightMcp = {
  args: () => [PEER_CLI, '--headless', '--isolated', '--executable-path', BROWSER, ...(isRoot ? ['--no-sandbox'] : [])],
  refPattern: (name) => new RegExp(`"${name}".*?\\[ref=(\\w+)`),
  open: async (call, url) => (await call('browser_navigate', { url })) + (await call('browser_snapshot', {})),
  snapshot: (call) => call('browser_snapshot', {}),
  async fillAndClick(call, fields, target) {
    const typed = fields.map(({ ref, value }) => ({ name: ref, target: ref, type: 'textbox', value }));
    const filled = typed.length > 0 ? await call('browser_fill_form', { fields: typed }) : '';
    return filled + (await call('browser_click', { target })) + (await call('browser_snapshot', {}));
  },
};

export const SERVERS = { Tiller: tiller, 'Playwright MCP': playwrightMcp };

export async function installPeer() {
  if (!existsSync(PEER_CLI)) await installApart(PEER_DIR, [`@playwright/mcp@${PEER_VERSION}`]);
}

/** Starts a server in a folder of its own, lends it, and ends it. */
export async function withServer(server, use) {
  const folder = await mkdtemp(join(tmpdir(), 'tiller-bench-'));
  const client = new Client({ name: 'benchmark', version: '1.0.0' });
  const launch = { command: process.execPath, args: server.args(folder), cwd: folder, stderr: 'ignore' };
  const transport = new StdioClientTransport(launch);
  const call = async (name, input) => {
    const result = await client.callTool({ name, arguments: input }, undefined, { timeout: CALL_LIMIT_MS });
    const text = result.content.map((part) => part.text).join('\n');
    if (result.isError) throw new Error(`${name} failed: ${text}`);
    return text;
  };
  try {
    await client.connect(transport);
    return await use({
      pid: transport.pid,
      call,
      tools: async () => (await client.listTools()).tools,
      open: (url) => server.open(call, url),
      snapshot: () => server.snapshot(call),
      fillAndClick: (fields, ref) => server.fillAndClick(call, fields, ref),
      refOf: (snapshot, name) => server.refPattern(name).exec(snapshot)[1],
    });
  } finally {
    await client.close();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
