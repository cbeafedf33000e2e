import { join } from 'node:path';
import type { Page, WebSocketRoute } from 'playwright-core';
import { beforeEach, describe, expect, test } from 'vitest';
import { refOf } from '../support/agent';
import { liveView, RESULTS } from '../support/viewer';
import { useLiveDashboard } from './liveDashboard';

const { agent, newPage } = useLiveDashboard();
let page: Page;
let view: ReturnType<typeof liveView>;

const coloured = (title: string, colour: string) => `<title>${title}</title><body style="background:${colour}">`;
const shoot = (name: string) => page.screenshot({ path: join(RESULTS, `dashboard-${name}.png`) });

beforeEach(async () => {
  page = await newPage();
  view = liveView(page);
});

describe('access', () => {
  test.each([
    ['no token', () => '', 'A token is needed'],
    ['a wrong token', () => '#token=wrong', 'The token is wrong'],
    ["an agent's token", () => `#token=${agent.runtime.agentToken}`, "An agent's token cannot open"],
  ])('%s shows nothing but the remedy', async (_name, fragment, title) => {
    await page.goto(`${agent.runtime.origin}/dashboard${fragment()}`);
    await view.alert.getByText(title).waitFor();
    expect(await view.alert.innerText()).toContain('tiller dashboard');
    expect(await view.address.count()).toBe(0);
  });

  test('the token leaves the address and outlasts a reload, under a strict policy', async () => {
    const response = await page.goto(agent.runtime.dashboardUrl);
    const policy = response!.headers()['content-security-policy'];
    expect(policy).toContain("default-src 'none'");
    expect(policy).not.toContain('unsafe');
    await page.getByText('No page is open').waitFor();
    expect(page.url()).toBe(`${agent.runtime.origin}/dashboard`);
    await page.reload();
    await page.getByText('No page is open').waitFor();
    await shoot('empty');
  });

  test("an agent can neither see nor call the person's commands", async () => {
    const { tools } = await agent.client.listTools();
    expect(tools.map(({ name }) => name).join()).not.toContain('panel_');
    await expect(agent.call('panel_open_tab')).rejects.toThrow(/^forbidden/);
  });
});

describe('the live view', () => {
  beforeEach(() => page.goto(agent.runtime.dashboardUrl).then(() => view.address.waitFor()));

  test('follows the agent from tab to tab, until the person picks one', async () => {
    await agent.open(coloured('Red', 'red'));
    await expect.poll(() => view.colourAt(600, 400)).toBe('r');
    const red = agent.runtime.sessions.all[0].tabs[0];

    await agent.call('browser_page', { action: 'open', url: agent.site.page(coloured('Blue', 'blue')) });
    await expect.poll(() => view.colourAt(600, 400)).toBe('b');
    await agent.call('browser_page', { action: 'select', tab: red.id });
    await expect.poll(() => view.colourAt(600, 400)).toBe('r');
    await agent.open(coloured('Green', 'lime'));
    await expect.poll(() => view.colourAt(600, 400)).toBe('g');

    await view.button('Blue').click();
    await expect.poll(() => view.colourAt(600, 400)).toBe('b');
    await agent.open(coloured('Red again', 'red'));
    await view.button('Red again').waitFor();
    expect(await view.currentTab.innerText()).toBe('Blue');
    await view.button('Follow the Agent').click();
    await expect.poll(() => view.colourAt(600, 400)).toBe('r');
  });

  test('stays with a person who is typing, and catches up with the agent afterwards', async () => {
    await agent.open(`${coloured('Red', 'red')}<script>onkeydown = ({ key }) => (document.title = key)</script>`);
    await view.takeOver();
    await view.canvas.click();
    let isOpen = false;
    const url = agent.site.page(coloured('Blue', 'blue'));
    const opening = agent.call('browser_page', { action: 'open', url }).finally(() => (isOpen = true));
    while (!isOpen) await page.keyboard.press('a', { delay: 50 });
    await opening;
    await page.keyboard.press('z');
    await view.button('z').waitFor();
    await view.handBack();
    await agent.snapshot();
    await expect.poll(() => view.colourAt(600, 400)).toBe('b');
  });

  test('takes clicks, keys, a paste and the wheel, on a scaled picture', async () => {
    await agent.open(`<body style="margin:0;height:4000px;background:linear-gradient(lime 800px, blue 800px)">
      <form onsubmit="document.title = 'Sent ' + field.value; return false">
        <input id="field" aria-label="Field" style="position:absolute;left:1000px;top:600px;width:60px;height:20px">
      </form>`);
    await expect.poll(() => view.colourAt(600, 400)).toBe('g');
    await view.takeOver();
    await view.canvas.click(await view.at(1030, 610));
    await page.keyboard.type('wrong');
    await page.keyboard.press('Control+a');
    await page.keyboard.type('Hi, you!!');
    await page.keyboard.press('Backspace');
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await page.evaluate(() => navigator.clipboard.writeText(' 日本語'));
    await page.keyboard.press('Control+v');
    await page.keyboard.press('Enter');
    await view.button('Sent Hi, you! 日本語').waitFor();

    await page.mouse.wheel(0, 1000);
    await expect.poll(() => view.colourAt(600, 400)).toBe('b');
    await page.keyboard.press('Shift+Escape');
    expect(await view.address.evaluate((field) => field === document.activeElement)).toBe(true);
  });

  test('a person browses in a session of their own, which ends with its last tab', async () => {
    const [first, second] = [agent.site.page(coloured('One', 'red')), agent.site.page(coloured('Two', 'blue'))];
    await view.enter(first.replace('http://', ' '));
    await expect.poll(() => view.colourAt(600, 400)).toBe('r');
    await view.enter(second);
    await expect.poll(() => view.colourAt(600, 400)).toBe('b');
    expect(await view.button('Forward').isDisabled()).toBe(true);
    await view.button('Back').click();
    await expect.poll(() => view.address.inputValue()).toBe(first);
    await expect.poll(() => view.colourAt(600, 400)).toBe('r');
    await view.button('Forward').click();
    await expect.poll(() => view.currentTab.innerText()).toBe('Two');

    const loads = () => agent.site.hits.filter((path) => second.endsWith(path)).length;
    const before = loads();
    await view.button('Reload').click();
    await expect.poll(loads).toBe(before + 1);

    await view.button('New Tab').click();
    await expect.poll(() => view.tabs.count()).toBe(2);
    await view.button('Close New Tab').click();
    await view.button('Close Two').click();
    await page.getByText('No page is open').waitFor();
    await expect.poll(() => agent.runtime.sessions.all.map(({ creator }) => creator.name)).not.toContain('You');
  });

  test('a refused or failed address says why, and can be corrected', async () => {
    await agent.open(coloured('Red', 'red'));
    await view.takeOver();
    await view.enter(agent.runtime.origin);
    await view.alert.getByText("Tiller's own ports").waitFor();
    expect(await view.address.inputValue()).toBe(agent.runtime.origin);
    await shoot('refused');
    await view.enter('file:///notes.txt');
    await view.alert.getByText('Only http and https').waitFor();
    await view.enter(agent.site.route('/broken', (request) => request.socket.destroy()));
    await view.alert.getByText('Could not open').waitFor();
  });

  test('a first address that is refused stays, to be corrected', async () => {
    await page.getByText('No page is open').waitFor();
    await view.enter('file:///notes.txt');
    await view.alert.getByText('Only http and https').waitFor();
    await page.getByText('New Tab', { exact: true }).waitFor();
    expect(await view.address.inputValue()).toBe('file:///notes.txt');
    const url = agent.site.page('<title>Corrected</title>');
    await view.enter(url.replace('http://', ''));
    await expect.poll(() => view.address.inputValue()).toBe(url);
  });

  test('a refusal does not outlast the link to the runtime that gave it', async () => {
    const links: WebSocketRoute[] = [];
    await page.routeWebSocket(/./, (link) => {
      link.connectToServer();
      links.push(link);
    });
    await page.reload();
    await view.enter('file:///notes.txt');
    const refusal = view.alert.getByText('Only http and https');
    await refusal.waitFor();
    await links[0].close();
    await expect.poll(() => links.length).toBe(2);
    await view.address.waitFor();
    expect(await refusal.count()).toBe(0);
  });

  test("a person's navigation leaves the agent's news for the agent", async () => {
    await agent.open('<h1>Before</h1>');
    await view.takeOver();
    const tab = agent.runtime.sessions.all[0].tabs[0];
    const { seen } = tab;
    await view.enter(agent.site.route('/broken', (request) => request.socket.destroy()));
    await view.alert.waitFor();
    await view.enter(agent.site.page(`${coloured('After', 'lime')}<h1>After</h1>`));
    await expect.poll(() => view.colourAt(600, 400)).toBe('g');
    expect(tab.seen).toBe(seen);
    await view.handBack();
    expect(await agent.snapshot({ mode: 'diff' })).toMatch(/has handed it back[^]*# After/);
  });

  test('a takeover and Stop do not wait for the call that holds the tab', async () => {
    await agent.open(coloured('Red', 'red'));
    const waiting = expect(agent.act({ action: 'wait', value: 'Clicked' })).rejects.toThrow(/^held_by_person/);
    await view.takeOver();
    await waiting;
    await view.handBack();

    const hanging = agent.call('browser_navigate', { url: agent.site.route('/silent', () => {}) });
    const stopped = expect(hanging).rejects.toThrow(/^held_by_person/);
    await view.button('Stop').waitFor();
    await view.takeOver();
    await stopped;
    await view.button('Stop').click();
    await view.button('Reload').waitFor();
  });

  test("a person answers a page's dialog, and the page's words stay text", async () => {
    const markup = '<img src=x onerror=alert(1)>';
    const snapshot = await agent.open(`<title>${markup}</title>
      <button onclick="this.after('Hello ' + prompt(document.title, 'nobody'))">Ask</button>`);
    await agent.act({ action: 'click', ref: refOf(snapshot, 'Ask') });
    await page.getByRole('alertdialog').getByText(markup).waitFor();
    expect(await view.currentTab.innerText()).toBe(markup);
    await view.button('Take Over to Answer').click();
    await page.getByLabel('Answer').fill('Ada');
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.setViewportSize({ width: 390, height: 640 });
    await shoot('dialog');
    await view.button('OK').click();
    await view.handBack();
    await expect.poll(() => agent.snapshot()).toContain('Hello Ada');
  });
});
