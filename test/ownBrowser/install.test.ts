import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { dialBrowser } from '../../src/cdp/dialBrowser';
import { BRIDGE_ID } from '../../src/protocol/bridge';
import { VERSION } from '../../src/protocol/version';
import { findEndpoints } from '../../src/sources/attach/findEndpoints';
import { findBrowser } from '../../src/sources/findBrowser';
import { connectHttp } from '../support/mcpClient';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { startDisplay } from '../support/display';
import { startSite } from '../support/site';
import { runTiller } from '../support/tillerProcess';
import { startPersonsBrowser } from './personsBrowser';

let tiller: TestRuntime;
const run = (...args: string[]) => runTiller(args, { dataDir: tiller.dataDir, cwd: tiller.root });
const codeOf = async (...flags: string[]) =>
  /ws:\S+/.exec((await run('bridge', `--port=${new URL(tiller.origin).port}`, ...flags)).stdout)![0];

beforeAll(async () => void (tiller = await startTestRuntime({ bridge: true })));
afterAll(() => tiller.close());

test("by the steps of tiller bridge a browser is paired, and dismissing Chromium's banner revokes", async () => {
  const folder = /^ {3}(\/.*)$/m.exec((await run('bridge')).stdout)![1];
  const [screen, site] = await Promise.all([startDisplay(), startSite()]);
  const extraArgs = [`--load-extension=${folder}`, '--window-size=900,600', '--window-position=0,0', '--test-type'];
  const person = await startPersonsBrowser({ extraArgs, display: screen.display });
  const agent = await connectHttp(tiller.origin, tiller.agentToken);
  onTestFinished(() => agent.close().then(person.close).then(screen.close).then(site.close));
  const mine = site.page('<h1>Mine</h1>');
  await person.open(mine);
  await person.enterCode(await codeOf());
  await person.setScope('browser');
  await expect.poll(() => tiller.sessions.sources.bridged.isConnected).toBe(true);

  await agent.call('browser_navigate', { url: site.page(`<button onclick="this.append('!')">Behind</button>`) });
  expect(await agent.call('browser_act', { steps: [{ action: 'click', text: 'Behind' }] })).toContain('Behind!');
  expect(await person.front()).toBe(mine);

  const dismiss = () => screen.xdotool('mousemove', '866', '115', 'click', '1');
  await expect.poll(() => dismiss().then(() => tiller.sessions.all[0].tabs.length), { interval: 500 }).toBe(0);
  await expect.poll(() => agent.call('browser_snapshot').catch(String)).toMatch(/stopped the bridge/);
});

test('tiller bridge pack signs a package that Chromium installs and Tiller lets in, and the key stays behind', async () => {
  const out = join(tiller.root, 'managed files');
  const { stdout, stderr } = await run('bridge', 'pack', '--out', out, '--base-url', 'https://example.com/a&b');
  const extensionId = /extension ([a-p]{32})/.exec(stdout)?.[1];
  expect(extensionId, stderr).toBeDefined();
  const policies = ['policy-linux.json', 'policy-macos.plist', 'policy-windows.reg'];
  expect(await readdir(out)).toEqual([...policies, 'tiller-bridge.crx', 'update.xml']);
  for (const name of policies) {
    expect(await readFile(join(out, name), 'utf8')).toContain(`${extensionId};https://example.com/a%26b/update.xml`);
  }
  expect((await stat(join(tiller.dataDir, 'bridge/signing-key.pem'))).mode & 0o777).toBe(0o600);

  // A policy would hold for every browser of this machine. This installs the same package in one profile.
  const folder = join(tiller.folder, 'managed');
  await mkdir(join(folder, 'External Extensions'), { recursive: true });
  const entry = { external_crx: join(out, 'tiller-bridge.crx'), external_version: VERSION };
  await writeFile(join(folder, `External Extensions/${extensionId}.json`), JSON.stringify(entry));
  const person = await startPersonsBrowser({ folder, extensionId, extraArgs: [] });
  onTestFinished(person.close);
  await person.open(`${tiller.origin}/health`);
  const before = await codeOf();
  const code = await codeOf('--new-token');
  expect(code).not.toBe(before);
  await person.enterCode(code);
  await expect.poll(() => person.inPopup(`return $('#status').textContent`)).toMatch(/^Connected/);
});

test('tiller bridge launch starts Chromium with the extension, in the profile that is named', async () => {
  const folder = join(tiller.dataDir, 'bridge/browsers/work');
  await mkdir(folder, { recursive: true });
  await writeFile(
    join(folder, 'Local State'),
    JSON.stringify({ profile: { info_cache: { 'Profile 3': { name: 'Büro' } } } }),
  );
  // Only so that the test can look inside, and so that the browser reaches no other machine.
  const wrapper = join(tiller.folder, 'browser');
  const quiet = `--headless --remote-debugging-port=0 --disable-background-networking '--host-resolver-rules=MAP * ^NOTFOUND, EXCLUDE 127.0.0.1'`;
  await writeFile(wrapper, `#!/bin/sh\nexec '${await findBrowser(tiller.options.executablePath)}' ${quiet} "$@"`, {
    mode: 0o755,
  });
  const flags = ['--user-data-dir=work', '--profile-directory=büro', `--executable-path=${wrapper}`];
  const { stdout } = await run('bridge', 'launch', ...flags);
  const pid = Number(/process (\d+)/.exec(stdout)![1]);
  onTestFinished(() => void process.kill(-pid, 'SIGKILL'));
  await expect
    .poll(() => existsSync(join(folder, 'Profile 3')) && existsSync(join(folder, 'DevToolsActivePort')))
    .toBe(true);
  const connection = await dialBrowser((await findEndpoints(folder))[0].address, 10_000, tiller.host.log);
  const urls = async () => (await connection.root.send('Target.getTargets', {})).targetInfos.map(({ url }) => url);
  await expect.poll(urls).toContain(`chrome-extension://${BRIDGE_ID}/worker.js`);
  connection.close();
});
