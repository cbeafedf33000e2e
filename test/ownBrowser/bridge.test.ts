import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { readFile, writeFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { BRIDGE_ID, pairingCode, textToSign } from '../../src/protocol/bridge';
import { startRuntime, type Runtime } from '../../src/runtime/runtime';
import { writeGrant } from '../../src/store/siteGrants';
import { refOf } from '../support/agent';
import { connectHttp } from '../support/mcpClient';
import { runtimeSetUp } from '../support/runtime';
import { startSite } from '../support/site';
import { RESULTS } from '../support/viewer';
import { idIn, startPersonsBrowser, type PersonsBrowser } from './personsBrowser';

const SECRET = 'kept-from-agents';

let setUp: Awaited<ReturnType<typeof runtimeSetUp>>;
let tiller: Runtime;
let person: PersonsBrowser;
let site: Awaited<ReturnType<typeof startSite>>;
let agent: Awaited<ReturnType<typeof connectHttp>>;
let account: string;
let diary: string;
let diaryTarget: string;

const list = () => agent.call('browser_page', { action: 'list' });
const status = () => person.inPopup(`return $('#status').textContent`);
const isConnected = () => tiller.sessions.sources.bridged.isConnected;
const groups = () =>
  person.inWorker(`Promise.all([chrome.tabGroups.query({}), chrome.tabs.query({})]).then(([groups, tabs]) =>
    groups.map(({ id, title, color }) => ({ title, color, tabs: tabs.filter(({ groupId }) => groupId === id).length })))`);
/** Tiller's own connection, past all of its own checks. */
const wire = () => tiller.sessions.all[0].browser.shared!;

async function start(port = 0) {
  tiller = await startRuntime({ ...setUp.options, port }, setUp.host);
  agent = await connectHttp(tiller.origin, tiller.agentToken);
}

beforeAll(async () => {
  setUp = await runtimeSetUp({ bridge: true, redact: false, denyDomains: ['denied.localhost'] });
  [person, site] = await Promise.all([
    startPersonsBrowser({ folder: join(setUp.folder, 'browser') }),
    startSite(),
    start(),
  ]);
  account = site.route('/account', ({ headers }, response) => {
    const body = `<title>Account</title><h1>Signed in</h1><button onclick="fetch('/account', { headers: {
      authorization: 'Bearer ' + 'page'.repeat(3) } }).then(() => this.append(' again'))">Refresh</button>`;
    const login = { 'content-type': 'text/html', 'set-cookie': `sid=${SECRET}; HttpOnly; Max-Age=999` };
    response.writeHead(200, login).end(headers.cookie ? body : '<title>Log in</title>');
  });
  diary = site.page('<title>Diary</title><h1>Dear diary</h1>');
});
afterAll(async () => {
  await tiller.close();
  await person.close();
  site.close();
  await setUp.remove();
});

test('until it is paired, calls fail with a code, and a wrong code is named in the popup', async () => {
  await person.root.send('Target.closeTarget', { targetId: await person.open(account) });
  diaryTarget = await person.open(diary);
  await person.open(account);
  await expect(agent.call('browser_snapshot')).rejects.toThrow(/^bridge_offline: .*tiller bridge/);
  expect(
    await person.inPopup(`$('#code').value = 'x'; $('#pairing button').click(); return $('#fault').textContent`),
  ).toContain('not a pairing code');
  await person.enterCode(pairingCode(tiller.origin, 'a'.repeat(48)));
  await expect.poll(status).toContain('has another token');
  await person.pair({ origin: tiller.origin, dataDir: setUp.dataDir });
  await expect.poll(status).toBe('Connected. Agents are using 0 tabs.');
});

test('no page and no other extension can connect in its place', async () => {
  const dial = (origin: string) => new WebSocket(`${tiller.origin.replace('http', 'ws')}/bridge`, { origin });
  for (const origin of [site.origin, `chrome-extension://${'a'.repeat(32)}`]) {
    expect(String((await once(dial(origin), 'error'))[0])).toContain('403');
  }
  const forger = dial(`chrome-extension://${BRIDGE_ID}`);
  await once(forger, 'open');
  forger.send(JSON.stringify({ version: 1, nonce: 'n' }));
  const { proof } = JSON.parse(String((await once(forger, 'message'))[0]));
  forger.send(JSON.stringify({ proof, instanceId: 'i', product: 'p', profileName: '' }));
  expect(String((await once(forger, 'close'))[1])).toContain('The token is wrong');
});

test('an agent reads and acts in the picked tab, which was logged in, and no other tab exists for it', async () => {
  await expect(agent.call('browser_snapshot')).rejects.toThrow(/^blocked_by_policy: .*tabs that the person picks/);
  await person.togglePick(account);
  const page = await agent.call('browser_snapshot');
  expect(page).toContain('Signed in');
  expect(await agent.call('browser_act', { steps: [{ action: 'click', ref: refOf(page, 'Refresh') }] })).toContain(
    'again',
  );
  expect(await list()).not.toContain('Diary');
  await expect(agent.call('browser_page', { action: 'open' })).rejects.toThrow(/^blocked_by_policy/);
  const unpicked = { id: 'p9', targetId: diaryTarget, title: '', url: diary, isInUse: false, isGiven: true };
  const caller = tiller.sessions.all[0].creator;
  await expect(wire().take({ ...unpicked, isFocused: false, isLeased: false }, caller)).rejects.toThrow('no such tab');
});

test('the HttpOnly cookie and the credential headers stay out of reach, with redaction off', async () => {
  const [tab] = tiller.sessions.all[0].tabs;
  const heard: unknown[] = [];
  const stopHearing = tab.cdp.onEvent.on((event) => heard.push(event));
  await agent.call('browser_navigate', { action: 'reload' });
  await agent.call('browser_act', { steps: [{ action: 'click', text: 'Refresh' }] });
  stopHearing();
  expect(JSON.stringify(heard)).toContain('requestWillBeSentExtraInfo');
  expect(JSON.stringify(heard)).not.toMatch(new RegExp(`${SECRET}|pagepagepage`));
  await expect(agent.call('browser_storage', { action: 'get' })).rejects.toThrow(/^blocked_by_policy/);
  writeGrant(setUp.dataDir, '127.0.0.1', 'full');
  expect(await agent.call('browser_evaluate', { expression: 'document.cookie' })).not.toContain(SECRET);
});

test('the popup shows the state, and its Stop takes every tab until the person resumes', async () => {
  const popup = await person.open(`chrome-extension://${BRIDGE_ID}/popup.html`, { background: true });
  await expect.poll(() => person.evaluate(popup, 'document.body.innerText')).toContain('Agents are using 1 tab.');
  const cdp = await person.attach(popup);
  // The picture of a tab in the background can wait a minute for its frame.
  await cdp.send('Page.bringToFront');
  await cdp.send('Emulation.setDeviceMetricsOverride', {
    width: 370,
    height: 360,
    deviceScaleFactor: 1,
    mobile: false,
  });
  await mkdir(RESULTS, { recursive: true });
  await writeFile(join(RESULTS, 'bridge-popup.png'), (await cdp.send('Page.captureScreenshot', {})).data, 'base64');
  await person.evaluate(popup, 'document.querySelector("#stop").click()');
  await expect.poll(() => tiller.sessions.all[0].tabs).toEqual([]);
  await expect(agent.call('browser_snapshot')).rejects.toThrow(/^stopped: .*stopped the bridge/);
  await person.evaluate(popup, 'document.querySelector("#stop").click()');
  await person.root.send('Target.closeTarget', { targetId: popup });
  await expect.poll(() => list().catch(String)).toBe('No tabs are open.');
});

test('under an allowlist, a frame outside it is unread, and a tab that leaves it is dropped', async () => {
  await person.setScope('allowlist', site.origin);
  const outside = site.crossSite(site.page('<h1>Outside</h1>'));
  await expect(agent.call('browser_navigate', { url: outside })).rejects.toThrow(
    /^blocked_by_policy: .*outside the bridge/,
  );
  const url = site.page(`<a href="${outside}">Leave</a><iframe src="${outside}"></iframe>`);
  expect(await agent.call('browser_navigate', { url })).not.toContain('Outside');
  const reply = await agent.call('browser_act', { steps: [{ action: 'click', text: 'Leave' }] }).catch(String);
  expect(reply).toMatch(/Tab t\d has closed/);
  await expect.poll(person.urls).toContain(outside);
  expect(await list()).not.toContain('localhost');
  await person.closeTabsAt(outside);
});

test("the rules hold for a tab's way out of the allowlist, and its history does not tell what lies outside", async () => {
  const denied = site.route('/denied', (_request, response) => response.end()).replace('127.0.0.1', 'denied.localhost');
  const hop = site.route('/hop', (_request, response) => response.writeHead(302, { location: denied }).end());
  await expect(agent.call('browser_page', { action: 'open', url: hop })).rejects.toThrow(/^blocked_by_policy/);
  expect(site.hits).toContain('/hop');
  expect(site.hits).not.toContain('/denied');
  await person.closeTabsAt(denied);

  const inside = site.page('<h1>Inside</h1>');
  const targetId = await person.open(site.crossSite(site.page('<title>Before</title>')), { background: true });
  await person.evaluate(targetId, `location = '${inside}'`);
  await expect.poll(list).toContain(inside);
  await agent.call('browser_page', { action: 'select', tab: idIn(await list(), inside) });
  const history = await tiller.sessions.all[0].tabs.at(-1)!.cdp.send('Page.getNavigationHistory');
  expect(history.entries.map(({ url }) => url)).toEqual(['', inside]);
  await expect(agent.call('browser_navigate', { action: 'back' })).rejects.toThrow(/^blocked_by_policy/);
  await person.root.send('Target.closeTarget', { targetId });
});

test("a service worker does not show the agent another tab's requests", async () => {
  site.route('/sw/worker.js', (_request, response) => {
    response
      .writeHead(200, { 'content-type': 'text/javascript' })
      .end('onfetch = (e) => e.respondWith(fetch(e.request))');
  });
  const page = (path: string) =>
    site.route(path, (_request, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Mail'));
  const first = await person.open(page('/sw/inbox'), { background: true });
  await person.evaluate(
    first,
    `navigator.serviceWorker.register('worker.js').then(() => navigator.serviceWorker.ready).then(() => 1)`,
  );
  await agent.call('browser_page', { action: 'open', url: page('/sw/work') });
  await person.open(page('/sw/private'), { background: true });
  expect(await agent.call('browser_inspect', { kind: 'network' })).toMatch(/^(?![^]*private)[^]*sw\/work/);
  await agent.call('browser_page', { action: 'close' });
});

test("each agent's tabs sit in a named group of their own colour, and it can group and ungroup them", async () => {
  await person.setScope('browser');
  const other = await connectHttp(tiller.origin, tiller.agentToken);
  for (const each of [agent, agent, other]) {
    await each.call('browser_page', { action: 'open', url: site.page('<p>Work') });
  }
  const title = expect.stringMatching(/^Tiller: test client/);
  await expect
    .poll(async () => (await groups()).sort((a, b) => a.tabs - b.tabs))
    .toEqual([
      { title, color: 'green', tabs: 1 },
      { title, color: 'blue', tabs: 2 },
    ]);
  await other.close();
  await agent.call('browser_page', { action: 'group', name: 'Research' });
  expect(await groups()).toContainEqual(expect.objectContaining({ title: 'Research', tabs: 1 }));
  await agent.call('browser_page', { action: 'ungroup' });
  await expect.poll(groups).toEqual([{ title, color: 'blue', tabs: 1 }]);
  expect(await person.front()).toBe(account);
  await expect(agent.call('browser_session', { action: 'create', incognito: true })).rejects.toThrow('in Incognito');
});

test("a discarded tab is revived, and a popup does not stay in front of the person's tab", async () => {
  await person.discard(diary);
  expect(await agent.call('browser_page', { action: 'select', tab: idIn(await list(), diary) })).toContain(
    'Dear diary',
  );
  const popup = site.page('<title>Popped</title>');
  await agent.call('browser_page', { action: 'open', url: site.page(`<a target="_blank" href="${popup}">Pop</a>`) });
  await agent.call('browser_act', { steps: [{ action: 'click', text: 'Pop' }] });
  await expect.poll(list).toMatch(/t\d+ "Popped"/);
  await expect.poll(person.front).toBe(account);
});

test('after its worker is stopped it comes back by itself, and the agent has its tab again', async () => {
  await agent.call('browser_navigate', { url: site.page('<label>Draft <input></label>') });
  await agent.call('browser_act', { steps: [{ action: 'fill', text: 'Draft', value: 'Half done' }] });
  expect(await person.inWorker(`chrome.alarms.get('reconnect')`)).toMatchObject({ periodInMinutes: 0.5 });
  // The same alarm, only sooner.
  await person.inWorker(`chrome.alarms.create('reconnect', { when: Date.now() + 3000, periodInMinutes: 0.5 })`);
  await person.root.send('Target.closeTarget', { targetId: (await person.worker())! });
  await expect.poll(() => setUp.logLines.join()).toContain('The bridge has gone');
  await expect.poll(isConnected, { timeout: 45_000 }).toBe(true);
  expect(await agent.call('browser_snapshot')).toMatch(/lost its link[^]*"Half done"/);
});

test('it goes on after Tiller restarts, and after the browser does', async () => {
  const port = Number(new URL(tiller.origin).port);
  await tiller.close();
  await start(port);
  await expect.poll(isConnected).toBe(true);
  expect(await agent.call('browser_navigate', { url: account })).toContain('Signed in');

  await person.close();
  await expect.poll(isConnected).toBe(false);
  await expect(agent.call('browser_snapshot')).rejects.toThrow(/^bridge_offline/);
  person = await startPersonsBrowser({ folder: person.folder });
  await expect.poll(isConnected).toBe(true);
  expect(await agent.call('browser_navigate', { url: account })).toContain('Signed in');
});

test('the extension itself refuses cookies, storage and files, and notices a socket that has gone silent', async () => {
  const token = 'b'.repeat(48);
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const arriving = once(server, 'connection').then(async ([socket]) => {
    const { nonce } = JSON.parse(String((await once(socket, 'message'))[0]));
    const proof = createHmac('sha256', token)
      .update(textToSign('tiller', nonce, 'n'))
      .digest('hex');
    socket.send(JSON.stringify({ nonce: 'n', proof, heartbeatMs: 1500 }));
    expect(String((await once(socket, 'message'))[0])).not.toContain(token);
    return socket as WebSocket;
  });
  await person.open(diary, { background: true });
  await person.enterCode(pairingCode(`http://127.0.0.1:${server.address().port}`, token));
  const socket = await arriving;
  let lastId = 0;
  const call = (method: string, params = {}, sessionId?: string) =>
    new Promise((resolve) => {
      const id = ++lastId;
      socket.on('message', (data) => JSON.parse(String(data)).id === id && resolve(JSON.parse(String(data))));
      socket.send(JSON.stringify({ id, method, params, sessionId }));
    });
  socket.setMaxListeners(0);
  const { targetId } = (await call('Tiller.listTabs')).result.tabs.find(({ url }) => url === diary);
  const { sessionId } = (await call('Target.attachToTarget', { targetId })).result;
  const closed = [
    'Network.getCookies',
    'Network.getAllCookies',
    'Network.setCookie',
    'Storage.getCookies',
    'DOMStorage.enable',
    'IndexedDB.enable',
    'DOM.setFileInputFiles',
    'Target.createTarget',
    'Tracing.start',
  ];
  for (const method of closed) {
    expect((await call(method, {}, sessionId)).error.refusal, method).toMatch(/blocked_by_policy|unsupported/);
  }
  const popup = `chrome-extension://${BRIDGE_ID}/popup.html`;
  expect((await call('Page.navigate', { url: popup }, sessionId)).error.refusal).toBe('blocked_by_policy');
  expect((await call('Target.closeTarget', { targetId })).error.refusal).toBe('blocked_by_policy');

  const [again] = await once(server, 'connection');
  again.terminate();
  socket.terminate();
  server.close();
});

test('it loads no code from elsewhere', async () => {
  const manifest = JSON.parse(await readFile(join(setUp.host.assetsDir, 'bridge/manifest.json'), 'utf8'));
  expect(manifest).toMatchObject({
    manifest_version: 3,
    content_security_policy: { extension_pages: expect.stringMatching(/^default-src 'self';/) },
  });
  expect(manifest.host_permissions).toBeUndefined();
});
