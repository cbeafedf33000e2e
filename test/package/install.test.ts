import { exec, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { finished } from 'node:stream/promises';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { NPM_LINES } from '../docs/pages';
import { cliEnv } from '../support/tillerProcess';

// An install from git fetches every development dependency, to build.
const INSTALL_TIMEOUT_MS = 360_000;

const dir = mkdtempSync(join(tmpdir(), 'tiller-install-'));
/** The working tree as a repository of its own. Packing rebuilds dist, which other tests are running from. */
const source = join(dir, 'source');
const prefix = join(dir, 'global prefix');
const site = createServer((_, response) => {
  response.setHeader('content-type', 'text/html');
  response.end('<h1 id="sum"></h1><script>sum.textContent = "Sum " + (40 + 2)</script>');
});

async function run(cwd: string, program: string, ...args: string[]) {
  return (await promisify(execFile)(program, args, { cwd })).stdout;
}

/** Runs one of the docs' lines in the copy. A global install goes to `prefix`. */
async function inSource(line: string) {
  const env = { ...cliEnv(join(dir, 'data')), npm_config_prefix: prefix, npm_config_prefer_offline: 'true' };
  return (await promisify(exec)(line, { cwd: source, env, maxBuffer: 2 ** 26 })).stdout;
}

beforeAll(async () => {
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const listing = await run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of listing.split('\0').filter(existsSync)) cpSync(file, join(source, file));
  await run(source, 'git', 'init');
  await run(source, 'git', 'add', '.');
  const settings = ['user.name=test', 'user.email=test@localhost', 'commit.gpgsign=false'];
  await run(source, 'git', ...settings.flatMap((setting) => ['-c', setting]), 'commit', '--quiet', '-m', 'Snapshot');
  symlinkSync(resolve('node_modules'), join(source, 'node_modules'), 'junction');
});

afterAll(() => {
  site.close();
  rmSync(dir, { recursive: true, force: true });
});

async function openPage(command: string) {
  const host = `127.0.0.1:${(site.address() as AddressInfo).port}`;
  const client = new Client({ name: 'install-test', version: '1' });
  const transport = new StdioClientTransport({
    command,
    args: ['mcp', '--allowed-hosts', host, '--port', '0', '--log-level', 'warn'],
    cwd: dir,
    env: cliEnv(join(dir, 'data')) as Record<string, string>,
  });
  try {
    await client.connect(transport);
    return await client.callTool({ name: 'browser_navigate', arguments: { url: `http://${host}/` } });
  } finally {
    await client.close();
  }
}

const renderedPage = [{ type: 'text', text: expect.stringContaining('# Sum 42') }];

test('installed from npm pack, tiller mcp opens a page', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  await inSource(NPM_LINES.pack);
  await inSource(NPM_LINES.install);
  expect((await openPage(join(prefix, 'bin/tiller'))).content).toEqual(renderedPage);
});

test('installed from a git URL, tiller mcp opens a page', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const project = join(dir, 'from git');
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  const spec = `git+${pathToFileURL(source).href}`;
  await run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', spec);
  expect((await openPage(join(project, 'node_modules/.bin/tiller'))).content).toEqual(renderedPage);
});

test('npm start packages and serves, and ends when npm is told to', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const env = { ...cliEnv(join(dir, 'data')), TILLER_ALLOW_ROOT: undefined };
  const child = spawn('sh', ['-c', `exec ${NPM_LINES.start} -- --port 0`], {
    cwd: source,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  let output = '';
  const serving = new Promise<void>((resolve) => {
    child.stdout.on('data', (text) => {
      output += text;
      if (output.includes('mcpServers')) resolve();
    });
  });
  try {
    await Promise.race([serving, once(child, 'exit')]);
    expect(output).toContain('mcpServers');
    expect(output).toMatch(/code --install-extension ".*tiller\.vsix"/);
    expect(existsSync(join(source, 'tiller.vsix'))).toBe(true);
    const [origin] = /http:\S+(?=\/dashboard#token=)/.exec(output) ?? [];
    expect((await fetch(`${origin}/health`)).status).toBe(200);
  } finally {
    child.kill('SIGTERM');
  }
  // The server shares this pipe, so it closes only once the server is gone.
  await finished(child.stdout);
});

test('npm run package writes the extension', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const vsix = join(source, 'tiller.vsix');
  rmSync(vsix, { force: true });
  await inSource(NPM_LINES.package);
  expect(statSync(vsix).size).toBeLessThan(25_000_000);
});

test('npm run eval passes every task, and shows the calls of some', { timeout: 2 * INSTALL_TIMEOUT_MS }, async () => {
  expect(await inSource(NPM_LINES.allTasks)).toMatch(/│ all +│ 50 +│ 50 /);
  expect(await inSource(NPM_LINES.someTasks)).toContain('browser_act');
});
