import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { PERSON } from '../../src/protocol/caller';
import type { Options } from '../../src/protocol/options';
import { findEndpoints, usualFolders } from '../../src/sources/attach/findEndpoints';
import { issueToken } from '../../src/store/issuedTokens';
import { refOf } from '../support/agent';
import { connectHttp } from '../support/mcpClient';
import { startTestRuntime } from '../support/runtime';
import { startSite } from '../support/site';
import { idIn, startPersonsBrowser, type PersonsBrowser } from './personsBrowser';

const LOGIN = { 'set-cookie': 'sid=kept-from-agents; HttpOnly' };
const LIST = { action: 'list' };

let person: PersonsBrowser;
let site: Awaited<ReturnType<typeof startSite>>;
let account: string;
let front: string;

beforeAll(async () => {
  [person, site] = await Promise.all([startPersonsBrowser(), startSite()]);
  account = site.route('/account', ({ headers }, response) => {
    const inner = site.crossSite(site.page('<button>In the frame</button>'));
    const body = headers.cookie
      ? `<h1>Signed in</h1><label>Note <input></label><iframe src="${inner}"></iframe>`
      : 'Nobody';
    response.writeHead(200, { 'content-type': 'text/html' }).end(body);
  });
  front = site.page('<title>Reading</title><h1>In front</h1>', LOGIN);
});
afterAll(async () => {
  await person.close();
  site.close();
});

async function attached(options: Partial<Options> = {}) {
  const tiller = await startTestRuntime({ attach: await person.port(), ...options });
  onTestFinished(tiller.close);
  const connect = async (token = tiller.agentToken) => {
    const mcp = await connectHttp(tiller.origin, token);
    onTestFinished(mcp.close);
    const list = () => mcp.call('browser_page', LIST);
    const borrow = async (url: string) => mcp.call('browser_page', { action: 'select', tab: idIn(await list(), url) });
    return { ...mcp, list, borrow };
  };
  return { tiller, connect, agent: await connect() };
}

test("an agent has the person's login in a background tab of its own, and leaves none behind", async () => {
  await person.open(front);
  const { agent, tiller } = await attached();
  expect(await agent.call('browser_navigate', { url: account })).toContain('Signed in');
  expect(await person.front()).toBe(front);
  await expect(agent.call('browser_storage', { action: 'get' })).rejects.toThrow(/^blocked_by_policy: The cookies/);
  await tiller.sessions.close();
  await expect.poll(person.urls).toEqual([front]);
});

test('a tab is borrowed as it is, with its frames, and given back as it was left', async () => {
  const tab = await person.open(account, { background: true });
  await person.evaluate(tab, 'document.querySelector("input").value = "Half typed"');
  const { agent } = await attached();
  const page = await agent.borrow(account);
  expect(page).toContain(account);
  expect(page).toMatch(/"Half typed"[^]*In the frame/);
  await agent.call('browser_act', { steps: [{ action: 'fill', ref: refOf(page, 'Note'), value: 'Done' }] });
  expect(await agent.call('browser_page', { action: 'close' })).toContain('Gave tab t1 back');
  expect(await person.evaluate(tab, 'document.querySelector("input").value')).toBe('Done');
});

test('the tab that the person is using is refused, even one that was borrowed before or has a twin', async () => {
  const twin = await person.open(account, { background: true });
  const { agent } = await attached();
  expect(await agent.list()).toContain(`${front} (in use)`);
  await expect(agent.borrow(front)).rejects.toThrow(/^held_by_person: The person is using/);
  await person.root.send('Target.activateTarget', { targetId: twin });
  expect((await agent.list()).match(/\(in use\)/g)).toHaveLength(1);
  await agent.borrow(front);
  await person.root.send('Target.closeTarget', { targetId: twin });
  await person.bringToFront(front);
  await expect(agent.call('browser_snapshot')).rejects.toThrow(/^held_by_person/);
});

test('a raw client cannot type in the tab in use, and a tab that the person opens from a borrowed one stays theirs', async () => {
  const theirs = site.page('<title>Theirs</title>');
  const url = site.page(`<a target="_blank" href="${theirs}">Out</a>`);
  const targetId = await person.open(url, { background: true });
  const { agent, tiller } = await attached();
  await agent.borrow(url);
  const raw = await chromium.connectOverCDP(/ws:\S+/.exec(await agent.call('browser_session', { action: 'info' }))![0]);
  await person.root.send('Target.activateTarget', { targetId });
  await expect(raw.contexts()[0].pages()[0].keyboard.insertText('x')).rejects.toThrow('held_by_person');
  await raw.close();
  await person.evaluate(targetId, 'document.links[0].click()');
  await expect.poll(person.urls).toContain(theirs);
  await tiller.sessions.all[0].close();
  expect(await person.urls()).toContain(theirs);
  await person.bringToFront(front);
});

test('told to follow the focus, an agent is wherever the person is', async () => {
  const { agent } = await attached({ followFocus: true });
  expect(await agent.call('browser_snapshot')).toContain('In front');
  const targetId = await person.open(site.page('<h1>Moved on</h1>'));
  expect(await agent.call('browser_snapshot')).toContain('Moved on');
  await person.root.send('Target.closeTarget', { targetId });
  await person.bringToFront(front);
});

test('a tab is leased to one caller, until that leaves or has not used it for long', async () => {
  const { agent, connect, tiller } = await attached();
  const other = await connect();
  await agent.borrow(account);
  await agent.call('browser_page', { action: 'open', url: site.page('<title>Private work</title>') });
  expect(await other.list()).toContain(`${account} (leased)`);
  expect(await other.list()).not.toContain('Private work');
  await expect(other.borrow(account)).rejects.toThrow(/^tab_contended/);
  const address = { session: tiller.sessions.all[0].id, tab: 't2' };
  await expect(other.call('browser_snapshot', address)).rejects.toThrow(/^tab_contended/);
  await expect(other.call('browser_page', { action: 'close', ...address })).rejects.toThrow(/^tab_contended/);

  // The next use starts the time anew.
  tiller.options.tabLeaseMs = 100;
  for (const tab of ['t1', 't2']) await agent.call('browser_evaluate', { tab, cursor: 'none' }).catch(() => undefined);
  await expect.poll(other.list).not.toContain('(leased)');
  tiller.options.tabLeaseMs = 60_000;
  expect(await other.borrow(account)).toContain('Signed in');
  await expect.poll(() => other.call('browser_snapshot', address).catch(String)).toContain('Private work');
});

test('a frozen tab is thawed, and a discarded one is refused and stalls nothing', async () => {
  const [frozen, discarded] = ['Cold', 'Gone'].map((name) =>
    site.page(`<button onclick="setTimeout(() => this.append('!'))">${name}</button>`),
  );
  const cdp = await person.attach(await person.open(frozen, { background: true }));
  await cdp.send('Page.setWebLifecycleState', { state: 'frozen' });
  await person.open(discarded, { background: true });
  await person.discard(discarded);
  const { agent } = await attached();
  await expect(agent.borrow(discarded)).rejects.toThrow(/^tab_asleep/);
  await agent.borrow(frozen);
  expect(await agent.call('browser_act', { steps: [{ action: 'click', text: 'Cold' }] })).toContain('Cold!');
});

test("tabs that the rules refuse are not offered, and a popup's first request is held", async () => {
  const bank = site.page('<h1>Balance</h1>').replace('127.0.0.1', 'mybank.localhost');
  const denied = site.crossSite(site.page('<h1>Denied</h1>'));
  const { agent, tiller } = await attached({ denyDomains: ['localhost:' + new URL(denied).port] });
  for (const url of [bank, denied, `${tiller.origin}/dashboard`]) await person.open(url, { background: true });
  expect(await agent.list()).not.toMatch(/localhost|dashboard/);
  const lure = site.crossSite(site.route('/lure', (_request, response) => response.end()));
  await agent.call('browser_navigate', { url: site.page(`<button onclick="window.open('${lure}')">Go</button>`) });
  await agent.call('browser_act', { steps: [{ action: 'click', text: 'Go' }] });
  await expect.poll(() => tiller.sessions.all[0].tabs[1]?.load.isErrorPage).toBe(true);
  expect(site.hits).not.toContain('/lure');
});

test('a consequential step waits for the person, but not in an incognito context, which has no login', async () => {
  const { agent } = await attached();
  const pay = site.page('<form method="post"><button>Pay now</button></form>');
  const steps = [{ action: 'click', text: 'Pay now' }];
  await agent.call('browser_navigate', { url: pay });
  await expect(agent.call('browser_act', { steps })).rejects.toThrow(/^approval_required/);
  expect(await agent.call('browser_session', { action: 'create', incognito: true })).toContain('incognito');
  expect(await agent.call('browser_navigate', { url: account })).toContain('Nobody');
  await agent.call('browser_navigate', { url: front });
  expect(await agent.call('browser_storage', { action: 'get' })).toContain('sid');
  expect(await agent.list()).not.toContain("The person's tabs");
});

test('only the person turns it on, and an issued token needs the source', async () => {
  const { agent, tiller, connect } = await attached({ attach: undefined });
  const create = { action: 'create', source: 'attached' };
  await expect(agent.call('browser_session', create)).rejects.toThrow(/^unsupported: .*option attach/);
  await expect(agent.call('panel_attach', { address: 'auto' })).rejects.toThrow(/^forbidden/);
  await tiller.pipeline.run(PERSON, 'panel_attach', { address: person.folder });
  expect(await agent.call('browser_navigate', { url: account })).toContain('Signed in');
  const guest = await connect(await issueToken(tiller.dataDir, { name: 'guest', scopes: ['read'] }));
  await expect(guest.list()).rejects.toThrow(/^blocked_by_policy: .*attached browser/);
  await tiller.pipeline.run(PERSON, 'panel_detach', {});
  expect(tiller.sessions.all).toEqual([]);
});

test('every form of the option leads to the same browser, and a wrong one says what to do', async () => {
  const { tiller } = await attached({ attach: undefined });
  const port = await person.port();
  const [{ address }] = await findEndpoints(person.portFile);
  // With the real ones, auto would find the developer's own browser.
  for (const name of ['HOME', 'XDG_CONFIG_HOME']) vi.stubEnv(name, tiller.folder);
  await expect(tiller.sessions.sources.attached.attachTo('auto')).rejects.toThrow('chrome://inspect');
  await mkdir(join(tiller.folder, 'chromium'));
  await writeFile(join(tiller.folder, 'chromium/DevToolsActivePort'), `${port}\r\n${new URL(address).pathname}\r\n`);
  for (const form of ['auto', port, `127.0.0.1:${port}`, `http://127.0.0.1:${port}/`, address, person.folder]) {
    expect((await findEndpoints(form))[0].address).toBe(address);
  }
  await expect(findEndpoints('my browser')).rejects.toThrow(/leads to no browser. Give auto, a port/);
  expect(usualFolders('win32', { LOCALAPPDATA: 'L' })[0]).toBe(join('L/Google/Chrome/User Data'));
});
