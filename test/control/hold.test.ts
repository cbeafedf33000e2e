import { once } from 'node:events';
import { chromium } from 'playwright-core';
import { afterEach, describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { UiConnection } from '../../src/faces/ui/uiConnection';
import { refOf, useAgent } from '../support/agent';
import { connectHttp } from '../support/mcpClient';
import { withOptions } from '../support/withOptions';
import { personAt } from './person';

const agent = useAgent();
const HELD = /^held_by_person/;
const COUNTER = `<title>Counter</title><p id="count">Clicks: 0</p>
  <script>let clicks = 0; onclick = () => count.textContent = 'Clicks: ' + ++clicks</script>`;
const cdpUrl = async () => /ws:\S+/.exec(await agent.call('browser_session', { action: 'info' }))![0];

afterEach(async () => {
  for (const session of agent.runtime.sessions.all) {
    for (const tab of session.control.heldTabs) await session.control.handBack(tab, 'done');
    await Promise.all(session.tabs.map((tab) => tab.close()));
  }
});

test('input reaches the page only between a takeover and the hand-back, and the agent is told once', async () => {
  await agent.open(COUNTER);
  const person = personAt(agent.runtime);
  await person.click(50, 50);
  await person.takeOver();
  await person.click(50, 50);
  await person.handBack();
  await person.click(50, 50);
  const news = await agent.snapshot({ mode: 'diff' });
  expect(news).toMatch(/^A person took over tab t\d+ and has handed it back.\n[^]*Clicks: 1/);
  expect(await agent.snapshot()).not.toContain('A person');
});

test('a call that does not look at the page leaves the changes for one that does', async () => {
  await agent.open(COUNTER);
  const person = personAt(agent.runtime);
  await person.takeOver();
  await person.click(50, 50);
  const waiting = agent.call('browser_evaluate', { expression: '1 + 1' });
  await person.handBack();
  expect(await waiting).toMatch(/handed it back. browser_snapshot with mode diff[^]*\n2\n/);
  expect(await agent.snapshot({ mode: 'diff' })).toContain('Clicks: 1');
});

test('every tool is refused on a held tab, and other tabs still work', async () => {
  const url = agent.site.page(COUNTER);
  await agent.call('browser_navigate', { url });
  const person = personAt(agent.runtime);
  await person.takeOver();
  const calls: Record<string, Record<string, unknown>> = {
    browser_navigate: { url },
    browser_snapshot: {},
    browser_act: { steps: [{ action: 'scroll' }] },
    browser_extract: {},
    browser_capture: {},
    browser_inspect: { kind: 'network' },
    browser_evaluate: { expression: 'document.title' },
    browser_fetch: { url },
    browser_storage: { action: 'get' },
    browser_emulate: {},
    browser_page: { action: 'close' },
    browser_session: { action: 'close' },
    browser_challenge: { action: 'inspect' },
  };
  await Promise.all(
    Object.entries(calls).map(([name, input]) => expect(agent.call(name, input), name).rejects.toThrow(HELD)),
  );

  expect(await agent.call('browser_page', { action: 'list' })).toMatch(/\nt\d+ \(held by a person\) \(selected\)\n/);
  const listed = await agent.runtime.rest('GET', '/v1/sessions');
  expect(listed.body.sessions[0].tabs).toEqual([{ id: person.tab.id, url: '', title: '', heldByPerson: true }]);
  expect(JSON.stringify(await agent.client.readResource({ uri: 'tiller://status' }))).not.toContain('Counter');
  expect(await agent.call('browser_page', { action: 'open', url })).toContain('Clicks: 0');
  await expect(agent.call('browser_storage', { action: 'clear' })).rejects.toThrow(HELD);
});

test('a takeover stops a running batch, and what is queued behind it', async () => {
  const page = await agent.open(`${COUNTER}<button onclick="fetch('/pressed')">Press</button>`);
  const click = { action: 'click', ref: refOf(page, 'Press') };
  const batch = expect(agent.act(click, { action: 'wait', value: 'Never', timeoutMs: 40_000 }, click)).rejects.toThrow(
    /^held_by_person: Step [12] of 3/,
  );
  await expect.poll(() => agent.site.hits).toContain('/pressed');
  const queued = expect(agent.act(click)).rejects.toThrow(HELD);
  const person = personAt(agent.runtime);
  await person.takeOver();
  await Promise.all([batch, queued]);
  await person.handBack();
  expect(await agent.snapshot()).toContain('Clicks: 1');
});

test('a popup is held with its opener, whichever was taken', async () => {
  await agent.open(`Page<script>onclick = () => open('${agent.site.page('<title>Popup</title>')}')</script>`);
  const person = personAt(agent.runtime);
  await person.takeOver();
  await person.click(50, 50);
  await expect.poll(() => person.session.tabs.length).toBe(2);
  const inPopup = personAt(agent.runtime);
  await expect(agent.snapshot({ tab: inPopup.tab.id })).rejects.toThrow(HELD);
  await inPopup.handBack();
  expect(await agent.snapshot()).toContain(`New tab ${inPopup.tab.id}`);

  await inPopup.takeOver();
  expect(new Set(person.session.control.heldTabs)).toEqual(new Set([person.tab, inPopup.tab]));
  await Promise.all([person.run('panel_close_tab', {}), inPopup.run('panel_close_tab', {})]);
  expect(await agent.open('<h1>Free</h1>')).toContain('# Free');
});

test('a hold lasts while a view shows it, and lapses after the view has gone', async () => {
  await agent.open(COUNTER);
  const view = new UiConnection(agent.runtime, () => {});
  view.setVisible(true);
  withOptions(agent.runtime, { handBackAfterMs: 1 });
  await personAt(agent.runtime).takeOver();
  await expect(agent.snapshot()).rejects.toThrow(HELD);
  view.close();
  expect(await agent.call('browser_challenge', { action: 'wait' })).toContain('left without handing it back');
});

test("an agent that disconnects does not close the person's tab, until they hand it back", async () => {
  const other = await connectHttp(agent.runtime.origin, agent.runtime.agentToken);
  await other.call('browser_navigate', {
    url: agent.site.page(`Page<script>onclick = () => fetch('/alive')</script>`),
  });
  const person = personAt(agent.runtime);
  await person.takeOver();
  await other.close();
  await person.click(50, 50);
  await expect.poll(() => agent.site.hits).toContain('/alive');
  await person.handBack();
  expect(agent.runtime.sessions.all).not.toContain(person.session);
});

describe('the CDP gateway', () => {
  test('lets no client in, and takes the pages from one that is there until the hand-back', async () => {
    const url = agent.site.page(`<title>Shared</title>Page<script>onclick = () => fetch('/private')</script>`);
    await agent.call('browser_navigate', { url });
    const address = await cdpUrl();
    const browser = await chromium.connectOverCDP(address);
    const [context] = browser.contexts();
    const [page] = context.pages();
    const heard: string[] = [];
    context.on('request', (request) => heard.push(request.url()));
    // A route that never answers would hold up the person's requests.
    await page.route('**/private', () => {});

    const person = personAt(agent.runtime);
    await person.takeOver();
    await expect.poll(() => page.isClosed()).toBe(true);
    await expect(context.newPage()).rejects.toThrow(/held_by_person/);
    await expect(context.cookies()).rejects.toThrow(/held_by_person/);
    await expect(chromium.connectOverCDP(address)).rejects.toThrow(/409/);
    await person.click(50, 50);
    await expect.poll(() => agent.site.hits).toContain('/private');

    const returned = context.waitForEvent('page');
    await person.handBack();
    expect(await (await returned).title()).toBe('Shared');
    expect(heard).toEqual([]);
    await browser.close();
  });

  test('ends what a client had switched on for the whole browser, and tells it nothing', async () => {
    await agent.open(COUNTER);
    const socket = new WebSocket(await cdpUrl());
    const messages: string[] = [];
    socket.on('message', (data) => messages.push(String(data)));
    await once(socket, 'open');
    socket.send(JSON.stringify({ id: 1, method: 'Target.setDiscoverTargets', params: { discover: true } }));
    socket.send(JSON.stringify({ id: 2, method: 'Fetch.enable' }));
    await expect.poll(() => messages.join()).toContain('"id":2,"result"');

    const person = personAt(agent.runtime);
    await person.takeOver();
    await person.run('panel_navigate', { url: `${agent.site.page('<h1>Mine</h1>')}?where=private` });
    socket.send(JSON.stringify({ id: 3, method: 'Target.closeTarget', params: { targetId: person.tab.targetId } }));
    await expect.poll(() => messages.join()).toMatch(/"id":3,"error".*held_by_person/);
    expect(messages.join()).not.toContain('where=private');
    socket.close();
  });

  test("keeps a client's own context while the person holds a tab of it", async () => {
    await agent.open(COUNTER);
    const browser = await chromium.connectOverCDP(await cdpUrl());
    const page = await (await browser.newContext()).newPage();
    await page.goto(agent.site.page(`Page<script>onclick = () => fetch('/in-context')</script>`));
    const person = personAt(agent.runtime);
    await person.takeOver();
    await browser.close();
    await person.click(50, 50);
    await expect.poll(() => agent.site.hits).toContain('/in-context');
    await person.handBack();
    await expect.poll(() => person.session.tabs).not.toContain(person.tab);
  });
});

test('a tab that a person closes is told as that: in a running call, by its id, and once in the next reply', async () => {
  await agent.open('<h1>Stays</h1>');
  await agent.call('browser_page', { action: 'open', url: agent.site.page('<h1>Goes</h1>') });
  const person = personAt(agent.runtime);
  const news = `Tab ${person.tab.id} was closed by the person watching.`;
  const running = agent.act({ action: 'wait', value: 'Never' }).catch(String);
  await expect.poll(() => agent.runtime.pipeline.activity.idleMsOf(person.tab)).toBe(0);
  await person.run('panel_close_tab', {});
  expect(await running).toContain(news);
  await expect(agent.snapshot({ tab: person.tab.id })).rejects.toThrow(`tab_gone: ${news} Open tabs:`);
  expect(await agent.snapshot()).toContain(news);
  expect(await agent.snapshot()).not.toContain(news);
});
