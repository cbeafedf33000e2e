import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import type { Options } from '../../src/protocol/options';
import { connectStdio } from '../support/mcpClient';
import { startTestRuntime } from '../support/runtime';
import { runTiller, spawnTiller } from '../support/tillerProcess';

const NAME = 'desk.tail1234.ts.net';
// Each address leads to the test's own runtime, so a peer that is wrongly asked would be found.
const DESK = { HostName: 'Desk', DNSName: `${NAME}.`, TailscaleIPs: ['::ffff:127.0.0.2', '127.0.0.2'], Online: true };
const ASLEEP = { HostName: 'Asleep', DNSName: 'asleep.tail1234.ts.net.', TailscaleIPs: ['127.0.0.2'], Online: false };
const person = (LoginName: string, Tags: string[] | null = null) => ({ Node: { Tags }, UserProfile: { LoginName } });
const WHOIS = {
  '127.0.0.1': person('Me@example.com'),
  '127.0.0.3': person('other@example.com'),
  '127.0.0.4': person('me@example.com', ['tag:ci']),
};

let folder: string;
const log = () => readFile(join(folder, 'tailnet.json.log'), 'utf8');
const setState = (BackendState: string) => {
  const status = { BackendState, Self: DESK, Peer: { 'nodekey:1': DESK, 'nodekey:2': ASLEEP } };
  return writeFile(join(folder, 'tailnet.json'), JSON.stringify({ status, whois: WHOIS }));
};

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'tiller-tailnet-'));
  const script = `#!/bin/sh\nexec '${process.execPath}' '${join(import.meta.dirname, 'tailscaleStandIn.mjs')}' "$@"\n`;
  await writeFile(join(folder, 'tailscale'), script, { mode: 0o755 });
  await setState('Running');
  vi.stubEnv('PATH', folder + delimiter + process.env.PATH);
  vi.stubEnv('TAILNET_FILE', join(folder, 'tailnet.json'));
});
afterEach(async () => {
  vi.unstubAllEnvs();
  await rm(folder, { recursive: true, maxRetries: 5 });
});

async function start(options: Partial<Options>) {
  const tiller = await startTestRuntime({ tailscale: true, ...options });
  onTestFinished(tiller.close);
  /** The name of the token that a request counts as, or its error's code. */
  const whoIs = (localAddress: string, headers = {}) =>
    new Promise((resolve, reject) => {
      const asking = request(
        `${tiller.origin}/v1/whoami`,
        { localAddress, headers, agent: false },
        async (response) => {
          const body = await json(response);
          resolve(body.error?.code ?? body.name ?? body);
        },
      );
      asking.on('error', reject).end();
    });
  return { ...tiller, whoIs };
}

test('it listens on the tailnet address alone, answers to its names, and still needs a token', async () => {
  const { origin, whoIs, agentToken } = await start({});
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.2:/);
  expect(await whoIs('127.0.0.1')).toBe('unauthorized');
  const authorization = `Bearer ${agentToken}`;
  for (const host of [NAME, 'desk']) expect(await whoIs('127.0.0.1', { authorization, host })).toBe('agent');
  expect(await whoIs('127.0.0.1', { authorization, host: 'evil.example' })).toBe('forbidden');
});

test('a listed login needs no token, but another does, and so do a tagged machine and a web page', async () => {
  const { whoIs } = await start({ tailscaleUsers: ['me@example.com'] });
  expect(await whoIs('127.0.0.1')).toBe('tailnet:me@example.com');
  for (const address of ['127.0.0.3', '127.0.0.4', '127.0.0.5']) {
    expect(await whoIs(address, { 'tailscale-user-login': 'me@example.com' })).toBe('unauthorized');
  }
  expect(await whoIs('127.0.0.1', { 'sec-fetch-site': 'cross-site' })).toBe('unauthorized');
  expect(await whoIs('127.0.0.1', { authorization: 'Bearer wrong' })).toBe('unauthorized');
});

test('serve publishes a loopback port with its identity header, until the runtime closes', async () => {
  const { origin, whoIs, close } = await start({ tailscalePublish: 'serve', tailscaleUsers: ['me@example.com'] });
  expect(await log()).toBe(`serve --https=443 ${origin}\n`);
  expect(await whoIs('127.0.0.1', { host: NAME, 'tailscale-user-login': 'me@example.com' })).toBe(
    'tailnet:me@example.com',
  );
  expect(await whoIs('127.0.0.1', { host: NAME })).toBe('unauthorized');
  await close();
  await expect.poll(log).toContain('ended');
});

test('a funnel takes no identity, and ends with a Tiller that is killed', async () => {
  await expect(start({ tailscalePublish: 'funnel', tailscaleUsers: ['me@example.com'] })).rejects.toThrow(
    'every caller needs a token',
  );
  const serving = spawnTiller(['serve', '--port=0', '--tailscale', '--tailscale-publish=funnel'], {
    dataDir: folder,
    cwd: folder,
  });
  await expect.poll(() => serving.output.stdout).toContain(`https://${NAME}/mcp`);
  serving.child.kill('SIGKILL');
  await expect.poll(log).toMatch(/^funnel .*\nended/);
});

test('a Tailscale that is missing or logged out is named', async () => {
  await setState('NeedsLogin');
  await expect(start({})).rejects.toThrow('its state is NeedsLogin. Run tailscale up.');
  vi.stubEnv('PATH', join(folder, 'empty'));
  await expect(start({})).rejects.toThrow('not on PATH');
  await expect(start({ tailscale: false, tailscalePublish: 'serve' })).rejects.toThrow('need tailscale');
});

test('tiller discover finds and remembers a runtime, which tiller mcp then uses', async () => {
  const { origin } = await start({ tailscaleUsers: ['me@example.com'] });
  const here = { dataDir: folder, cwd: folder };
  const port = `--port=${new URL(origin).port}`;
  expect((await runTiller(['mcp', '--remote=discovered'], here)).stderr).toContain('Run tiller discover');
  expect((await runTiller(['discover', 'asleep', port], here)).stderr).toContain('None of 0 peers');
  expect((await runTiller(['discover', port], here)).stdout).toContain(`Desk\t${origin}\t`);
  const mcp = await connectStdio({ ...here, args: ['--remote=discovered'] });
  expect(await mcp.call('browser_session', { action: 'list' })).toBe('No sessions are open.');
  expect(mcp.stderr()).toContain(origin);
  await mcp.close();
});
