import { once } from 'node:events';
import { chownSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { PassThrough } from 'node:stream';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { PipeTransport } from '../../src/cdp/pipeTransport';
import { usualFolders } from '../../src/sources/attach/findEndpoints';
import { checkChromiumArgs, chromiumArgs } from '../../src/sources/chromiumArgs';
import { browserCandidates, findBrowser } from '../../src/sources/findBrowser';
import { checkRoot } from '../../src/sources/launchedSource';
import { listen, temporaryFolder } from '../egress/fixtures';
import { launch, makeGate } from '../egress/rig';
import { isAlive } from '../support/browserPids';
import { UNPRIVILEGED } from '../support/unprivileged';
import { startRuntime } from './startRuntime';

const FORM = `<form method=post><input name=name><input name=email autocomplete=email><input name=street>
  <input name=city><input type=password name=password><textarea>Speling</textarea><button>Send</button></form>`;

async function formSite() {
  const server = createServer((incoming, outgoing) => {
    const disposition = incoming.url === '/file' ? 'attachment; filename=report.txt' : 'inline';
    outgoing.writeHead(200, { 'content-type': 'text/html', 'content-disposition': disposition }).end(FORM);
  });
  return `http://localhost:${await listen(server)}`;
}

async function open(dataDir, options = {}, gate = makeGate({ options: { allowPrivateNetwork: true } })) {
  const session = await launch(dataDir, gate, {}, options);
  onTestFinished(session.close);
  return session;
}

function stubEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

function script(body) {
  const path = join(temporaryFolder(), 'browser');
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
}

test('a session keeps to itself from launch to close', async () => {
  const [dataDir, home, temporary] = [temporaryFolder(), temporaryFolder(), temporaryFolder()];
  const executablePath = script(`env > "$0.env"; exec "${await findBrowser(undefined)}" "$@"`);
  stubEnv({ HOME: home, XDG_DATA_HOME: undefined, TMPDIR: temporary, TILLER_TOKEN: 'the-owners-token' });
  const gate = makeGate({ options: { allowPrivateNetwork: true } });
  const route = vi.spyOn(gate, 'route');
  const { browser, root, newTab, processIds, close } = await open(dataDir, { executablePath }, gate);
  const targets = async () => (await root.send('Target.getTargets')).targetInfos.map(({ url }) => url);

  expect(browser.product).toMatch(/^\w+\/\d+\./);
  expect(await targets()).toEqual([]);
  expect(statSync(dirname(browser.filesDir)).mode & 0o777).toBe(0o700);
  expect(readFileSync(`${executablePath}.env`, 'utf8')).not.toContain('the-owners-token');

  const origin = await formSite();
  const tab = await newTab();
  await tab.goto(origin);
  await tab.run(`window.isOldDocument = true; document.querySelector('textarea').focus()`);
  expect(await tab.run(`document.createElement('canvas').getContext('webgl2') !== null`)).toBe(true);
  await tab.goto(`${origin}/second`);
  await tab.run('history.back()');
  await expect.poll(() => tab.run('[location.pathname, window.isOldDocument ?? false]')).toEqual(['/', false]);
  await tab.goto(`${origin}/file`);
  await expect.poll(() => readdirSync(browser.filesDir)).toEqual(['report.txt']);

  await root.send('Target.closeTarget', { targetId: tab.targetId });
  await expect.poll(targets).toEqual([]);
  expect(await (await newTab()).goto(origin)).toBeUndefined();
  expect(new Set(route.mock.calls.map(([{ host }]) => host))).toEqual(new Set(['localhost']));

  const tree = await processIds();
  await Promise.all([close(), close()]);
  await expect.poll(() => tree.filter(isAlive)).toEqual([]);
  expect([home, temporary, join(dataDir, 'sessions')].flatMap((folder) => readdirSync(folder))).toEqual([]);
});

test('a crash closes the connection, and close still cleans up', async () => {
  const dataDir = temporaryFolder();
  const { root, processIds, close } = await open(dataDir);
  const tree = await processIds();
  const detached = new Promise((resolve) => root.onDetached.on(resolve));
  process.kill(tree[0], 'SIGKILL');
  await detached;
  await close();
  await expect.poll(() => tree.filter(isAlive)).toEqual([]);
  expect(readdirSync(join(dataDir, 'sessions'))).toEqual([]);
});

test("a killed runtime's browser ends, and a later start clears its folder but no live one", async () => {
  const dataDir = temporaryFolder();
  const live = await open(dataDir);
  const doomed = await startRuntime({ dataDir, url: await formSite() });
  await doomed.stop('SIGKILL');
  await expect.poll(() => doomed.processIds.filter(isAlive)).toEqual([]);
  expect(readdirSync(join(dataDir, 'sessions'))).toHaveLength(2);

  await (await open(dataDir)).close();
  expect(readdirSync(join(dataDir, 'sessions'))).toHaveLength(1);
  expect(existsSync(live.browser.filesDir)).toBe(true);
});

test('the sandbox is on for an ordinary user', async () => {
  const dataDir = temporaryFolder();
  if (UNPRIVILEGED.uid) chownSync(dataDir, UNPRIVILEGED.uid, UNPRIVILEGED.gid);
  const options = { allowRoot: false, executablePath: await findBrowser(undefined) };
  const runtime = await startRuntime({ dataDir, url: 'chrome://sandbox', options }, UNPRIVILEGED);
  expect(runtime).toMatchObject({
    capabilities: expect.arrayContaining(['sandbox']),
    text: expect.stringMatching(/You are adequately/),
  });
});

test('root is refused unless it is allowed', () => {
  const getuid = vi.spyOn(process, 'getuid').mockReturnValue(0);
  onTestFinished(() => getuid.mockRestore());
  expect(() => checkRoot({ allowRoot: false })).toThrow(/--allow-root/);
  expect(() => checkRoot({ allowRoot: true })).not.toThrow();
});

describe('a failed launch', () => {
  test.each([
    ['echo "error while loading shared libraries: libnss3.so: no such file" >&2; exit 127', /libnss3.so is missing/],
    ['echo "FATAL: No usable sandbox!" >&2; exit 1', /user namespaces/],
    ['echo "Something odd" >&2; exit 3', /exit code 3.*tiller doctor.*Something odd/s],
  ])('explains itself and leaves nothing: %s', async (body, reason) => {
    const dataDir = temporaryFolder();
    await expect(open(dataDir, { executablePath: script(body) })).rejects.toMatchObject({
      code: 'launch_failed',
      message: expect.stringMatching(reason),
    });
    expect(readdirSync(join(dataDir, 'sessions'))).toEqual([]);
  });

  test('says that a window needs a display', async () => {
    stubEnv({ DISPLAY: undefined, WAYLAND_DISPLAY: undefined, XDG_SESSION_TYPE: undefined });
    await expect(launch(temporaryFolder(), makeGate(), { headed: true })).rejects.toThrow(/no display.*headed off/);
  });

  test('names a data folder that cannot be used', async () => {
    await expect(open(script(''))).rejects.toMatchObject({ code: 'storage_failed' });
  });
});

describe('chromiumArgs', () => {
  test.each([
    '--proxy-server=direct://',
    '--no-proxy-server',
    '--proxy-bypass-list=*',
    '-user-data-dir=/somewhere',
    '--Remote-Debugging-Port=9222',
    '--no-sandbox',
    '--disable-gpu-sandbox',
    '--single-process',
  ])('%s is refused by name', (arg) => {
    const name = arg.replace(/^-+|=.*/g, '').toLowerCase();
    expect(() => checkChromiumArgs([arg])).toThrow(`Remove --${name} from chromiumArgs`);
  });

  test.each(['https://example.com', '--', ' --no-sandbox', '--lang de'])('%j is no argument', (arg) => {
    expect(() => checkChromiumArgs([arg])).toThrow(/--name=value/);
  });

  test('feature lists are merged', () => {
    const extraArgs = ['--disable-features=A', '--enable-features=B', '--lang=de', '--enable-features=C,B'];
    const args = chromiumArgs({ browserDir: '/b', proxyServer: 'p', extraArgs });
    expect(args).toContain('--lang=de');
    expect(args.filter((arg) => arg.includes('-features='))).toEqual([
      expect.stringMatching(/^--disable-features=BackForwardCache,.*,A$/),
      '--enable-features=B,C',
    ]);
  });
});

describe('findBrowser', () => {
  test('a path that is no program gets the remedy', async () => {
    for (const path of [temporaryFolder(), join(temporaryFolder(), 'missing')]) {
      await expect(findBrowser(path)).rejects.toMatchObject({
        code: 'browser_not_found',
        message: expect.stringContaining('tiller install-browser'),
      });
    }
  });

  test('it knows the usual places, and ignores relative ones', () => {
    const onLinux = browserCandidates('linux', { PATH: '.::/opt/bin' }, '/home/me');
    expect(onLinux).toContain('/opt/bin/microsoft-edge');
    expect(onLinux.filter((path) => !path.startsWith('/'))).toEqual([]);
    expect(browserCandidates('win32', { LOCALAPPDATA: '', PATH: '.' }, '')).toEqual([]);
    expect(usualFolders('linux', { XDG_CONFIG_HOME: '' })).toEqual(usualFolders('linux', {}));
    expect(usualFolders('win32', { LOCALAPPDATA: '' })).toEqual(usualFolders('win32', {}));
    expect(browserCandidates('darwin', {}, '/Users/me')).toContain(
      '/Users/me/Applications/Chromium.app/Contents/MacOS/Chromium',
    );
    expect(browserCandidates('win32', { 'PROGRAMFILES(X86)': 'C:\\x86' }, '')).toContain(
      'C:\\x86\\Microsoft\\Edge\\Application\\msedge.exe',
    );
  });
});

test('the pipe delivers whole messages however the bytes are cut', async () => {
  const fromBrowser = new PassThrough();
  const messages: string[] = [];
  new PipeTransport(new PassThrough(), fromBrowser).listen(
    (message) => messages.push(message),
    () => messages.push('closed'),
  );
  fromBrowser.write('one\0two\0');
  for (const byte of Buffer.from('"é😀"\0cut off')) fromBrowser.write(Buffer.of(byte));
  await once(fromBrowser.end(), 'close');
  expect(messages).toEqual(['one', 'two', '"é😀"', 'closed']);
});
