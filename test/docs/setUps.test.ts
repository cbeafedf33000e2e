import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/sources/findBrowser';
import { startKeyring } from '../secrets/keyring';
import { freePorts } from '../support/freePorts';
import { runtimeSetUp } from '../support/runtime';
import { startSite } from '../support/site';
import { CLI, cliEnv, runTiller } from '../support/tillerProcess';
import { requireLoopback, SET_UP_BLOCKS } from './pages';

const TOKEN = 'a_token_of_enough_length_for_a_reader';
const STAYS = /^tiller (serve|relay --)/;
const SELF = { HostName: 'Desk', DNSName: 'desk.tail1234.ts.net.', TailscaleIPs: ['127.0.0.1'], Online: true };
const TAILNET = {
  status: { BackendState: 'Running', Self: SELF, Peer: { 'nodekey:1': SELF } },
  whois: { '127.0.0.1': { Node: { Tags: null }, UserProfile: { LoginName: 'me@example.com' } } },
};
const QUIET = `--headless --disable-background-networking '--host-resolver-rules=MAP * ^NOTFOUND'`;
const clientInfo = { name: 'reader', version: '1' };
const LIST_TOOLS = [
  { id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } },
  { id: 2, method: 'tools/list' },
]
  .map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  .join('');

/** A reader's machine, on which every host that the docs name is on loopback. */
async function startMachine() {
  const [place, site, [port, relayPort]] = await Promise.all([runtimeSetUp(), startSite(), freePorts(2)]);
  onTestFinished(() => place.remove().then(site.close));
  site.route('/', (_request, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Home'));
  const bin = join(place.folder, 'bin');
  await mkdir(bin);
  const install = (name: string, command: string) =>
    writeFile(join(bin, name), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  await install('tiller', `'${process.execPath}' '${CLI}'`);
  await install('tailscale', `'${process.execPath}' '${join(import.meta.dirname, '../remote/tailscaleStandIn.mjs')}'`);
  await install('quiet-browser', `'${await findBrowser(process.env.TILLER_EXECUTABLE_PATH)}' ${QUIET}`);
  await writeFile(join(place.folder, 'tailnet.json'), JSON.stringify(TAILNET));
  const env = {
    ...cliEnv(place.dataDir),
    HOME: place.folder,
    PATH: bin + delimiter + process.env.PATH,
    TAILNET_FILE: join(place.folder, 'tailnet.json'),
    TILLER_PORT: String(port),
    TILLER_TOKEN: TOKEN,
    TOKEN,
    TILLER_ALLOWED_HOSTS: '127.0.0.1',
  };
  const onLoopback = (line: string) =>
    line
      .replace(/\b3210\b/, String(port))
      .replace('--host 0.0.0.0', `--host 127.0.0.1 --port ${relayPort}`)
      .replace('relay.example.com:3211', `127.0.0.1:${relayPort}`)
      .replace(/https:\/\/example\.com|http:\/\/hub\.internal:4444/, site.origin)
      .replace(/^curl /, 'curl --fail ')
      .replace('bridge launch', `$& --executable-path ${join(bin, 'quiet-browser')}`);

  const start = (line: string, moreEnv = {}) => {
    const command = `exec env ${requireLoopback(onLoopback(line))}`;
    const child = spawn('sh', ['-c', command], { cwd: place.root, env: { ...env, ...moreEnv } });
    const run = { child, printed: '', exited: once(child, 'exit').then(([code]) => code) };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (run.printed += text));
    onTestFinished(() => (child.kill(), run.exited));
    return run;
  };
  return { place, start };
}

type Machine = Awaited<ReturnType<typeof startMachine>>;

/** What the text around a line says must be there. It gives the variables that the line needs. */
async function prepare(line: string, { place, start }: Machine) {
  if (line.startsWith('tiller secret')) {
    const keyring = await startKeyring();
    onTestFinished(keyring.close);
    return keyring.env;
  }
  const [, revoked] = /^tiller token revoke (\S+)/.exec(line) ?? [];
  if (revoked) await runTiller(['token', 'create', revoked], { dataDir: place.dataDir, cwd: place.root });
  if (line.includes('exec --allow-execute')) {
    const serving = start('tiller serve --allow-execute');
    await expect.poll(() => serving.printed).toContain('#token=');
  }
  return {};
}

test.each(SET_UP_BLOCKS.map((block) => [block.join('; '), block]))('%s', async (_title, block) => {
  const machine = await startMachine();
  let pairing = '';
  for (const line of block) {
    const run = machine.start(line.replace('tiller-pair:…', pairing), await prepare(line, machine));
    if (STAYS.test(line)) {
      await expect.poll(() => run.printed).toMatch(/#token=\w+\n|^ws:\/\//m);
      continue;
    }
    if (line.includes('tiller mcp')) {
      run.child.stdin.write(LIST_TOOLS);
      await expect.poll(() => run.printed).toContain('"browser_snapshot"');
    }
    run.child.stdin.end(line.includes('secret set') ? 'hunter22-and-more\n' : '');
    expect(await run.exited, run.printed).toBe(0);
    pairing ||= /tiller-pair:\S+/.exec(run.printed)?.[0] ?? '';
    const [, launched] = /process (\d+)/.exec(run.printed) ?? [];
    if (launched) onTestFinished(() => void process.kill(-Number(launched), 'SIGKILL'));
  }
});
