import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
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
import { VERSION } from '../../src/protocol/version';
import { cliEnv } from '../support/tillerProcess';

// An install from git fetches every development dependency, to build.
const INSTALL_TIMEOUT_MS = 360_000;

const dir = mkdtempSync(join(tmpdir(), 'tiller-install-'));
/** The working tree as a repository of its own. Packing rebuilds dist, which other tests are running from. */
const source = join(dir, 'source');
const site = createServer((_, response) => {
  response.setHeader('content-type', 'text/html');
  response.end('<h1 id="sum"></h1><script>sum.textContent = "Sum " + (40 + 2)</script>');
});

async function run(cwd: string, program: string, ...args: string[]) {
  return (await promisify(execFile)(program, args, { cwd })).stdout;
}

// On Windows npm is a batch file, so its script is used where that is known.
const [NPM, ...NPM_ARGS] = process.env.npm_execpath ? [process.execPath, process.env.npm_execpath] : ['npm'];
const npm = (cwd: string, ...args: string[]) => run(cwd, NPM, ...NPM_ARGS, ...args);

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

async function install(folder: string, spec: string) {
  const project = join(dir, folder);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  await npm(project, 'install', '--prefer-offline', '--no-audit', '--no-fund', spec);
  return project;
}

async function openPage(project: string) {
  const host = `127.0.0.1:${(site.address() as AddressInfo).port}`;
  const client = new Client({ name: 'install-test', version: '1' });
  const transport = new StdioClientTransport({
    command: join(project, 'node_modules/.bin/tiller'),
    args: ['mcp', '--allowed-hosts', host, '--port', '0', '--log-level', 'warn'],
    cwd: project,
    env: cliEnv(join(project, 'data')) as Record<string, string>,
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
  await npm(source, 'pack', '--pack-destination', dir);
  const project = await install('from pack', join(dir, `tiller-${VERSION}.tgz`));
  expect((await openPage(project)).content).toEqual(renderedPage);
});

test('installed from a git URL, tiller mcp opens a page', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const project = await install('from git', `git+${pathToFileURL(source).href}`);
  expect((await openPage(project)).content).toEqual(renderedPage);
});

test('npm start packages and serves, and ends when npm is told to', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const env = { ...cliEnv(join(dir, 'data')), TILLER_ALLOW_ROOT: undefined };
  const child = spawn(NPM, [...NPM_ARGS, 'start', '--', '--port', '0'], {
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
