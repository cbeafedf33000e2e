import { once } from 'node:events';
import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Page } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import type { Session } from '../../src/browser/session';
import { PipeTransport } from '../../src/cdp/pipeTransport';
import { refOf } from '../support/agent';
import { connectHttp } from '../support/mcpClient';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { localServer } from './localServer';

const PAGE = `<title>Counter</title><button onclick="this.textContent = 'Clicked'">Click</button>
  <a href="/file">Get</a><input type="file">`;

let tiller: TestRuntime;
let site: Awaited<ReturnType<typeof localServer>>;
let mcp: Awaited<ReturnType<typeof connectHttp>>;
let session: Session;
let cdpUrl: string;

beforeAll(async () => {
  site = await localServer((request, response) => {
    if (request.url === '/file') response.writeHead(200, { 'content-disposition': 'attachment' }).end('saved');
    else response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
  });
  tiller = await startTestRuntime({ allowedHosts: [`127.0.0.1:${site.port}`] });
  mcp = await connectHttp(tiller.origin, tiller.agentToken);
  cdpUrl = /ws:\S+/.exec(await mcp.call('browser_session', { action: 'create' }))?.[0] as string;
  [session] = tiller.sessions.all;
});
afterAll(async () => {
  await mcp.close();
  await tiller.close();
  site.close();
});

async function rawClient(url = cdpUrl) {
  const socket = new WebSocket(url);
  await once(socket, 'open');
  onTestFinished(() => socket.terminate());
  const replies = new Map();
  const events: { method: string; params: Record<string, unknown> }[] = [];
  socket.on('message', (data) => {
    const message = JSON.parse(String(data));
    if (message.method) events.push(message);
    else replies.get(message.id)?.(message);
  });
  const send = async (method: string, params?: object, sessionId?: string) => {
    const id = replies.size + 1;
    socket.send(JSON.stringify({ id, method, params, sessionId }));
    const { result, error } = await new Promise<{ result: Record<string, string>; error?: Error }>((resolve) =>
      replies.set(id, resolve),
    );
    if (error) throw new Error(error.message);
    return result;
  };
  const attach = async (targetId = session.tabs[0].targetId) =>
    (await send('Target.attachToTarget', { targetId, flatten: true })).sessionId;
  return { socket, send, attach, events };
}

const clientCount = (what: string) => tiller.logLines.filter((line) => line.includes(`CDP client ${what}`)).length;
const allClientsLeft = () => expect.poll(() => clientCount('connected') - clientCount('left')).toBe(0);

async function expectDownloadInSessionFolder(start: () => Promise<unknown>) {
  const ended = new Promise<{ path: string }>((resolve) => session.downloads.onEnd.on(resolve));
  await start();
  expect(await readFile((await ended).path, 'utf8')).toBe('saved');
}

async function expectTillerStillDownloads() {
  await allClientsLeft();
  await expectDownloadInSessionFolder(() => session.tabs[0].cdp.send('Page.navigate', { url: `${site.origin}/file` }));
}

test('Playwright works while MCP uses the session', async () => {
  const browser = await chromium.connectOverCDP(cdpUrl);
  const [shared] = browser.contexts()[0].pages();
  await shared.goto(site.origin);
  await shared.click('button');
  expect(await shared.textContent('button')).toBe('Clicked');
  await expectDownloadInSessionFolder(() => shared.click('a'));

  const page = await (await browser.newContext()).newPage();
  await page.goto(site.origin);
  const [popup] = await Promise.all([page.waitForEvent('popup'), page.evaluate('void open("/popup")')]);
  await popup.click('button');
  await expectDownloadInSessionFolder(() => page.click('a'));
  expect(await mcp.call('browser_session', { action: 'list' })).toContain('3 tabs');
  expect(await (await browser.newBrowserCDPSession()).send('Browser.getVersion')).toHaveProperty('product');

  await browser.close();
  await expect.poll(() => mcp.call('browser_session', { action: 'list' })).toContain('1 tab');
  await expectTillerStillDownloads();
});

test('Puppeteer works while MCP uses the session, and its close only disconnects it', async () => {
  const browser = await puppeteer.connect({ browserWSEndpoint: cdpUrl, defaultViewport: null });
  expect(await browser.pages()).toHaveLength(1);
  const page = await browser.newPage();
  await page.goto(site.origin);
  await page.click('button');
  expect(await page.$eval('button', (button) => button.textContent)).toBe('Clicked');
  await page.close();

  const isolated = await (await browser.createBrowserContext()).newPage();
  await isolated.goto(site.origin);
  await expectDownloadInSessionFolder(() => isolated.click('a'));
  expect(await mcp.call('browser_session', { action: 'list' })).toContain('2 tabs');

  await browser.close();
  await expect.poll(() => mcp.call('browser_session', { action: 'list' })).toContain('1 tab');
  await expectTillerStillDownloads();
});

const CLIENTS = {
  async Playwright() {
    const browser = await chromium.connectOverCDP(cdpUrl);
    const [context] = browser.contexts();
    return { page: context.pages()[0], newPage: () => context.newPage(), leave: () => browser.close() };
  },
  async Puppeteer() {
    const browser = await puppeteer.connect({ browserWSEndpoint: cdpUrl, defaultViewport: null });
    return { page: (await browser.pages())[0], newPage: () => browser.newPage(), leave: () => browser.disconnect() };
  },
};

test.each(Object.entries(CLIENTS))('%s and the page tools take turns on the same tabs', async (_name, connect) => {
  const click = (ref: string, tab?: string) => mcp.call('browser_act', { steps: [{ action: 'click', ref }], tab });
  const ref = refOf(await mcp.call('browser_navigate', { url: site.origin }), 'Click');
  const { page, newPage, leave } = await connect();
  const buttonText = (where: typeof page) => (where as Page).evaluate('document.querySelector("button").textContent');
  try {
    expect(await click(ref)).toContain('Clicked');
    expect(await buttonText(page)).toBe('Clicked');

    await mcp.call('browser_navigate', { action: 'reload' });
    await page.click('button');
    expect(await mcp.call('browser_snapshot', { mode: 'diff' })).toContain('Clicked');

    const second = await newPage();
    await second.goto(`${site.origin}/second`);
    const tab = /\b(t\d+)\b.*\/second/.exec(await mcp.call('browser_page', { action: 'list' }))?.[1];
    await click(refOf(await mcp.call('browser_snapshot', { tab }), 'Click'), tab);
    expect(await buttonText(second)).toBe('Clicked');
    await second.close();
  } finally {
    await leave();
  }
  await allClientsLeft();
  expect(await click(refOf(await mcp.call('browser_navigate', { url: site.origin }), 'Click'))).toContain('Clicked');
  expect(await session.tabs[0].cdp.send('Runtime.evaluate', { expression: 'innerWidth' })).toMatchObject({
    result: { value: 1280 },
  });
});

test("a client's own context keeps the network rules", async () => {
  let visits = 0;
  const unlisted = await localServer((_request, response) => response.end(String(++visits)));
  const browser = await chromium.connectOverCDP(cdpUrl);
  onTestFinished(() => browser.close().finally(unlisted.close));
  await expect((await browser.newPage()).goto(unlisted.origin)).rejects.toThrow('net::ERR');
  await expect(browser.newContext({ proxy: { server: unlisted.origin } })).rejects.toThrow('blocked_by_policy');
  expect(visits).toBe(0);
});

test('a token is good for its session alone, while that is open', async () => {
  const { body: other } = await tiller.rest('POST', '/v1/sessions');
  const [address] = cdpUrl.split('?');
  const otherToken = new URL(other.cdpUrl).searchParams.get('token') as string;
  for (const token of ['', otherToken, tiller.agentToken]) {
    await expect(rawClient(`${address}?token=${token}`)).rejects.toThrow('401');
  }
  expect((await tiller.rest('GET', '/v1/sessions', undefined, otherToken)).status).toBe(401);

  const { socket } = await rawClient(other.cdpUrl);
  await Promise.all([once(socket, 'close'), tiller.rest('DELETE', `/v1/sessions/${other.id}`)]);
  await expect(rawClient(other.cdpUrl)).rejects.toThrow('401');
});

test("a client cannot address Tiller's CDP sessions, or another client's", async () => {
  const [first, second] = [await rawClient(), await rawClient()];
  const own = await first.attach();
  for (const sessionId of [own, session.tabs[0].cdp.id]) {
    await expect(second.send('Runtime.evaluate', { expression: '1' }, sessionId)).rejects.toThrow('not found');
    await expect(second.send('Target.detachFromTarget', { sessionId })).rejects.toThrow();
  }
  expect(await first.send('Runtime.evaluate', { expression: '1' }, own)).toMatchObject({ result: { value: 1 } });
  expect(second.events).toEqual([]);
});

test('a bad message is answered, and the client goes on', async () => {
  const { socket, send } = await rawClient();
  for (const text of ['{', 'null', '{"method":"Browser.getVersion"}']) {
    socket.send(text);
    expect(String((await once(socket, 'message'))[0])).toContain('-32600');
  }
  expect(await send('Browser.getVersion')).toHaveProperty('product');
});

test('a client that drops out leaves nothing paused', async () => {
  const { socket, send, attach, events } = await rawClient();
  const tab = await session.openTab();
  await tab.cdp.send('Page.navigate', { url: site.origin });
  await send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true });
  const sessionId = await attach(tab.targetId);
  await send('Debugger.enable', {}, sessionId);
  const expression = 'open("/held", "", "noopener"); debugger; "resumed"';
  const evaluation = tab.cdp.send('Runtime.evaluate', { expression, userGesture: true });
  await expect.poll(() => events.some(({ method }) => method === 'Debugger.paused')).toBe(true);
  await expect.poll(() => events.some(({ params }) => params.waitingForDebugger)).toBe(true);

  socket.terminate();
  expect((await evaluation).result.value).toBe('resumed');
  const popupTitle = () =>
    session.tabs.at(-1)?.cdp.send('Runtime.evaluate', { expression: 'location.pathname + document.title' });
  await expect.poll(popupTitle).toMatchObject({ result: { value: '/heldCounter' } });
  await Promise.all(session.tabs.slice(1).map((extra) => extra.close()));
});

test("a tab that the person takes to the browser's own pages is out of reach", async () => {
  const { send, attach, events } = await rawClient();
  const tab = await session.openTab();
  onTestFinished(() => tab.close());
  const before = await attach(tab.targetId);
  await tab.cdp.send('Page.navigate', { url: 'chrome://version' });
  await expect.poll(() => events.some(({ method }) => method === 'Target.detachedFromTarget')).toBe(true);
  for (const sessionId of [before, await attach(tab.targetId)]) {
    await expect(send('Runtime.evaluate', { expression: '1' }, sessionId)).rejects.toThrow('not found');
  }
});

test('in a session with a window, a client cannot bring a tab to the front', async () => {
  const hasWindow = vi.spyOn(session, 'hasWindow', 'get').mockReturnValue(true);
  const { send, attach } = await rawClient();
  const sessionId = await attach();
  hasWindow.mockRestore();
  const sent = vi.spyOn(PipeTransport.prototype, 'send');
  onTestFinished(() => sent.mockRestore());

  const { targetId } = await send('Target.createTarget', { url: 'about:blank', background: false, focus: true });
  expect([await send('Target.activateTarget', { targetId }), await send('Page.bringToFront', {}, sessionId)]).toEqual([
    {},
    {},
  ]);
  await send('Target.closeTarget', { targetId });
  const calls = sent.mock.calls.map(([message]) => JSON.parse(message));
  const raising = calls.filter(({ method }) => /createTarget|activateTarget|bringToFront/.test(method));
  expect(raising.map(({ params }) => params)).toEqual([{ url: 'about:blank', background: true }]);
  await expect.poll(() => session.tabs).toHaveLength(1);
});

test('a client holds its session against idling', async () => {
  const brief = await startTestRuntime({ idleTimeoutMs: 3000 });
  onTestFinished(brief.close);
  const { body } = await brief.rest('POST', '/v1/sessions');
  const { socket } = await rawClient(body.cdpUrl);
  await brief.rest('POST', '/v1/sessions');
  // The younger session idles out, so the held one has outlived its own timeout.
  await expect.poll(() => brief.sessions.all.map(({ id }) => id)).toEqual([body.id]);
  socket.close();
  await expect.poll(() => brief.sessions.all).toEqual([]);
});

describe('files and refusals', () => {
  let outside: string;
  beforeAll(async () => {
    outside = join(tiller.folder, 'outside.txt');
    await writeFile(outside, 'outside');
    await writeFile(join(tiller.root, 'inside.txt'), 'inside');
    await mkdir(join(tiller.root, 'linked'));
    await symlink(outside, join(tiller.root, 'linked/link.txt'));
  });

  test('a file within the roots is uploaded', async () => {
    const browser = await puppeteer.connect({ browserWSEndpoint: cdpUrl, defaultViewport: null });
    onTestFinished(() => browser.disconnect());
    const [page] = await browser.pages();
    await page.goto(site.origin);
    await (await page.$('input'))?.uploadFile(join(tiller.root, 'inside.txt'));
    expect(await page.evaluate('document.querySelector("input").files[0].text()')).toBe('inside');
  });

  test('what reaches beyond the pages is refused, at every level', async () => {
    const { send, attach } = await rawClient();
    const fileUrl = pathToFileURL(outside).href;
    const { targetId } = session.tabs[0];
    const drag = (data: object) => ({ type: 'drop', x: 1, y: 1, data: { items: [], dragOperationsMask: 1, ...data } });
    const refused: [string, object][] = [
      ['Target.createBrowserContext', { proxyServer: site.origin }],
      ['Target.createBrowserContext', { proxyBypassList: '127.0.0.1' }],
      ['Target.createTarget', { url: fileUrl }],
      ['Page.navigate', { url: ` ${fileUrl.replace('file', 'FILE')}` }],
      ['Page.navigate', { url: 'chrome://version' }],
      ['Page.navigate', { url: 'about:version' }],
      ['Page.navigate', { url: `view-source:${site.origin}` }],
      ['Network.loadNetworkResource', { url: fileUrl }],
      ['Fetch.continueRequest', { requestId: '1', url: fileUrl }],
      ['DOM.setFileInputFiles', { files: [outside] }],
      ['DOM.setFileInputFiles', { files: ['linked/link.txt'] }],
      ['DOM.setFileInputFiles', { files: ['linked'] }],
      ['DOM.setFileInputFiles', { files: [join(tiller.dataDir, 'tokens.json')] }],
      ['Page.handleFileChooser', { paths: [outside] }],
      ['Input.dispatchDragEvent', drag({ files: [outside] })],
      ['Input.dispatchDragEvent', drag({ items: [{ mimeType: 'text/uri-list', data: fileUrl }] })],
      ['Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: tiller.folder }],
      ['Page.setDownloadBehavior', { behavior: 'allow', downloadPath: tiller.folder }],
      ['Browser.grantPermissions', { permissions: ['videoCapture'] }],
      ['Browser.setPermission', { permission: { name: 'microphone' }, setting: 'granted' }],
      ['Target.attachToTarget', { targetId }],
      ['Target.sendMessageToTarget', { targetId, message: '{}' }],
      ['Target.exposeDevToolsProtocol', { targetId }],
      ['Target.openDevTools', { targetId }],
      ['Target.setRemoteLocations', { locations: [] }],
      ['Extensions.loadUnpacked', { path: tiller.root }],
      ['Browser.crash', {}],
      ['Future.method', {}],
    ];
    const nestedRoot = (await send('Target.attachToBrowserTarget')).sessionId;
    for (const sessionId of [undefined, nestedRoot, await attach()]) {
      for (const [method, params] of refused) {
        await expect(send(method, params, sessionId), method).rejects.toThrow(/^blocked_by_policy: /);
      }
    }
  });
});
