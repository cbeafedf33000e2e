import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { BRIDGE_ID, pairingCode } from '../../src/protocol/bridge';
import { removeSingletonSocket, writePreferences } from '../../src/sources/browserDir';
import { BrowserProcess } from '../../src/sources/browserProcess';
import { chromiumArgs } from '../../src/sources/chromiumArgs';
import { findBrowser } from '../../src/sources/findBrowser';
import { isRoot } from '../../src/sources/launchedSource';
import { loadBridgePairing } from '../../src/store/bridgePairing';
import { DIST } from '../support/tillerProcess';

const QUIET = { debug() {}, info() {}, warn() {}, error: console.error };

interface SetUp {
  /** A user data folder that outlives this browser. */
  folder?: string;
  extraArgs?: string[];
  extensionId?: string;
  display?: string;
}

/** The person's own Chromium, with a debugging port and the bridge. The test acts for them over a pipe of its own. */
export async function startPersonsBrowser(setUp: SetUp = {}) {
  const { extraArgs = [`--load-extension=${join(DIST, 'bridge')}`], extensionId = BRIDGE_ID, display } = setUp;
  const folder = setUp.folder ?? (await mkdtemp(join(tmpdir(), 'tiller-person-')));
  await writePreferences(folder, join(folder, 'Downloads'));
  const plan = { browserDir: folder, proxyServer: 'direct://', keepsLogins: false, lacksSharedMemory: true };
  const args = chromiumArgs({ ...plan, headed: Boolean(display), sandbox: !isRoot(), extraArgs })
    .filter((arg) => !/^--disable-(extensions|background-timer|backgrounding|renderer-back|default-apps)/.test(arg))
    .map((arg) => arg.replace('EXCLUDE 127.0.0.1', '$&, EXCLUDE localhost, EXCLUDE *.localhost'));
  const executable = await findBrowser(process.env.TILLER_EXECUTABLE_PATH);
  const env = { ...process.env, DISPLAY: display };
  const browser = new BrowserProcess(executable, [...args, '--remote-debugging-port=0'], env, QUIET);
  await browser.ready();
  const { root } = browser.connection;
  const portFile = join(folder, 'DevToolsActivePort');
  const targets = async () => (await root.send('Target.getTargets', {})).targetInfos;
  const attach = async (targetId: string) =>
    browser.connection.session((await root.send('Target.attachToTarget', { targetId, flatten: true })).sessionId)!;

  async function evaluate(targetId: string, expression: string) {
    const cdp = await attach(targetId);
    const how = { awaitPromise: true, returnByValue: true, userGesture: true };
    const { result, exceptionDetails } = await cdp.send('Runtime.evaluate', { expression, ...how });
    await root.send('Target.detachFromTarget', { sessionId: cdp.id });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  async function open(url: string, { background = false } = {}) {
    const { targetId } = await root.send('Target.createTarget', { url, background });
    const isLoaded = () => evaluate(targetId, `location.href !== 'about:blank' && document.readyState`);
    await expect.poll(isLoaded).toBe('complete');
    return targetId;
  }

  const worker = async () => (await targets()).find(({ url }) => url.endsWith(`${extensionId}/worker.js`))?.targetId;
  async function inWorker(expression: string) {
    await expect.poll(worker).toBeDefined();
    return evaluate((await worker())!, expression);
  }

  /** Runs a call of `chrome.tabs` on the first tab at this address, whose id is `id`. */
  const onTabAt = (url: string, call: string) =>
    inWorker(`chrome.tabs.query({ url: '${url}' }).then(([{ id }]) => chrome.tabs.${call})`);

  /** Opens the popup, runs this in it with `$` for a selector, and closes it. */
  async function inPopup(statements: string) {
    await expect.poll(worker).toBeDefined();
    const targetId = await open(`chrome-extension://${extensionId}/popup.html`, { background: true });
    await expect.poll(() => evaluate(targetId, 'document.querySelector("#status").textContent')).toBeTruthy();
    const saved = 'await Promise.all([chrome.storage.local.get(), chrome.storage.session.get()])';
    const body = `const $ = (s) => document.querySelector(s); const result = (() => { ${statements} })(); ${saved}`;
    const result = await evaluate(targetId, `(async () => { ${body}; return result; })()`);
    await root.send('Target.closeTarget', { targetId });
    return result;
  }

  const enterCode = (code: string) =>
    inPopup(`$('#code').value = '${code}'; $('#name').value = 'Work'; $('#pairing button').click()`);

  return {
    ...{ folder, portFile, root, attach, evaluate, open, worker, inWorker, inPopup, enterCode },
    port: async () => (await readFile(portFile, 'utf8')).split('\n')[0],
    urls: async () =>
      (await targets()).flatMap(({ type, url }) => (type === 'page' && !url.startsWith('chrome') ? url : [])).sort(),
    front: async () =>
      (await root.send('Target.getTargets', { filter: [{ type: 'tab' }] })).targetInfos.find(
        ({ embedderData }) => embedderData?.tabActive,
      )?.url,
    bringToFront: (url: string) => onTabAt(url, 'update(id, { active: true })'),
    discard: (url: string) => onTabAt(url, 'discard(id)'),
    closeTabsAt: (url: string) =>
      inWorker(`chrome.tabs.query({ url: '${url}' }).then((all) => chrome.tabs.remove(all.map(({ id }) => id)))`),
    pair: async ({ origin, dataDir }: { origin: string; dataDir: string }) =>
      enterCode(pairingCode(origin, (await loadBridgePairing(dataDir)).token)),
    setScope: (scope: string, allowlist = '') =>
      inPopup(`$('[value=${scope}]').click(); $('#allowlist').value = '${allowlist}'; $('#allowlist').oninput()`),
    togglePick: (url: string) => inPopup(`$('#tabs [title="${url}"] input').click()`),
    async close() {
      await browser.end(setUp.folder ? 10_000 : 0);
      await removeSingletonSocket(folder);
      if (!setUp.folder) await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export type PersonsBrowser = Awaited<ReturnType<typeof startPersonsBrowser>>;

/** The id that a list of tabs gives the person's tab at this address. */
export function idIn(list: string, url: string): string {
  const entry = list.split('\n').find((line) => /^p\d/.test(line) && line.split(' ').includes(url));
  if (!entry) throw new Error(`${url} is not offered in:\n${list}`);
  return entry.split(' ')[0];
}
