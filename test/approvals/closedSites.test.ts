import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { removeGrant, writeGrant } from '../../src/store/siteGrants';
import { personAt } from '../control/person';
import { refOf } from '../support/agent';
import { BANK, click, useSignedIn } from './signedIn';

const { agent, atBank, done } = useSignedIn();

const CLOSED =
  /^blocked_by_policy.*mybank.localhost looks like a banking site.*tiller sites grant mybank.localhost act/;
const PRIVATE = /Balance|9731/;
const ACCOUNT = `<title>Balance</title><body style="margin:0"><div style="background:red;height:100vh">
  <button style="width:200px;height:80px" onclick="fetch('/done')">Balance 9731</button></div>
  <script>console.error('Balance 9731'); localStorage.balance = 9731; fetch('/balance/9731')</script>`;

let account: string;
const redirectTo = (location: string) =>
  agent.site.route('/away', (_request, response) => void response.writeHead(302, { location }).end());
const navigate = (url: string) => agent.call('browser_navigate', { url });
const framed = () => `<h1>Shop</h1><iframe src="${account}" style="position:absolute;left:0;top:100px"></iframe>`;

beforeAll(() => {
  account = atBank(agent.site.page(ACCOUNT, { 'set-cookie': 'login=9731' }));
});

test('is refused before any request, until a grant opens it', async () => {
  await agent.open('<h1>Shop</h1>');
  agent.site.hits.length = 0;
  writeGrant(agent.runtime.dataDir, 'localhost', 'full');
  await expect(navigate(account)).rejects.toThrow(CLOSED);
  await expect(agent.call('browser_page', { action: 'open', url: account })).rejects.toThrow(CLOSED);
  await expect(agent.call('browser_fetch', { url: account })).rejects.toThrow(CLOSED);
  await expect(agent.call('browser_extract', { url: account })).rejects.toThrow(CLOSED);
  expect(agent.site.hits).not.toContain(new URL(account).pathname);

  writeGrant(agent.runtime.dataDir, BANK, 'act');
  expect(await navigate(account)).toContain('Balance 9731');
  removeGrant(agent.runtime.dataDir, BANK);
  await expect(agent.snapshot()).rejects.toThrow(CLOSED);
});

test('gives nothing away after a redirect or a click, and the agent can leave', async () => {
  await expect(navigate(redirectTo(account))).rejects.toThrow(CLOSED);
  await agent.open(`<a href="${account}?9731">On</a>`);
  await expect(agent.act(click('On'))).rejects.toThrow(CLOSED);
  for (const [tool, input] of [
    ['browser_snapshot', {}],
    ['browser_extract', {}],
    ['browser_capture', {}],
    ['browser_evaluate', { expression: 'document.title' }],
    ['browser_inspect', { kind: 'console' }],
    ['browser_navigate', { action: 'reload' }],
    ['browser_act', { steps: [{ action: 'click', x: 20, y: 20 }] }],
  ] as const) {
    await expect(agent.call(tool, input)).rejects.toThrow(CLOSED);
  }
  expect(await agent.call('browser_page', { action: 'list' })).toMatch(/mybank.localhost:\d+\/ \(closed to agents\)/);
  expect(JSON.stringify(await agent.runtime.rest('GET', '/v1/sessions'))).not.toMatch(/Balance|\?9731/);
  const empty = agent.site.route('/empty', (_request, response) => void response.writeHead(204).end());
  await expect(navigate(empty)).rejects.not.toThrow(/Balance|\?9731/);
  expect(await agent.open('<h1>Shop</h1>')).not.toMatch(PRIVATE);
  expect(done()).toBe(0);
});

test('keeps its logs, cookies and storage from the agent', async () => {
  for (const kind of ['console', 'network']) {
    const listing = await agent.call('browser_inspect', { kind });
    expect(listing).toContain('Withheld, as their site is closed');
    expect(listing).not.toMatch(/Balance|balance/);
  }
  const [tab] = agent.runtime.sessions.all[0].tabs;
  const { id } = tab.network.requests.after(0).find(({ url }) => url === account)!;
  await expect(agent.call('browser_inspect', { kind: 'request', id })).rejects.toThrow(/closed to agents/);
  await expect(agent.call('browser_fetch', { id, url: '/done' })).rejects.toThrow(/closed to agents/);
  await expect(agent.call('browser_storage', { action: 'get', url: account })).rejects.toThrow(CLOSED);
  expect(await agent.call('browser_storage', { action: 'get', url: '*' })).not.toContain(BANK);
  expect(await agent.call('browser_storage', { action: 'export' })).not.toContain(BANK);
});

test('is not reached by a file that redirects there', async () => {
  const statement = atBank(
    agent.site.route('/statement', (_request, response) => {
      response.writeHead(200, { 'content-type': 'text/plain' }).end('Balance 9731');
    }),
  );
  const url = redirectTo(statement);
  await expect(agent.call('browser_extract', { url })).rejects.toThrow(CLOSED);
  expect(await agent.call('browser_fetch', { url })).not.toContain('Balance');
  expect(agent.site.hits).not.toContain('/statement');
  const open = redirectTo(statement.replace(BANK, 'localhost'));
  expect(await agent.call('browser_extract', { url: open })).toContain('Balance 9731');
});

test('is blank in a frame, and takes no input there', async () => {
  const redAt = async () => {
    const { content } = await agent.result('browser_capture', { format: 'png' });
    const { data, width } = PNG.sync.read(Buffer.from((content as { data: string }[])[1].data, 'base64'));
    return data[(220 * width + 250) * 4 + 1] === 0;
  };
  writeGrant(agent.runtime.dataDir, BANK, 'full');
  const ref = refOf(await agent.open(framed()), 'Balance 9731');
  expect(await redAt()).toBe(true);
  removeGrant(agent.runtime.dataDir, BANK);

  await expect(agent.call('browser_evaluate', { ref, expression: '1' })).rejects.toThrow(/^stale_ref/);
  const snapshot = await agent.open(framed());
  expect(snapshot).toContain('closed to agents');
  expect(snapshot + (await agent.call('browser_extract', { fullPage: true }))).not.toMatch(PRIVATE);
  expect(await redAt()).toBe(false);
  await expect(agent.act({ action: 'click', x: 20, y: 120 })).rejects.toThrow(CLOSED);
  await expect(agent.act({ action: 'press', value: 'Tab' }, { action: 'press', value: 'Enter' })).rejects.toThrow(
    CLOSED,
  );
  expect(done()).toBe(0);
});

test("is the person's to use, and what they do there stays out of the record", async () => {
  await agent.open('<h1>Shop</h1>');
  const listed = async () => (await agent.call('browser_trace', { action: 'list' })).match(/Balance/g) ?? [];
  const before = await listed();
  const person = personAt(agent.runtime);
  await person.takeOver();
  await person.run('panel_navigate', { url: account });
  await expect.poll(() => person.tab.load.hasReached('load') && person.tab.url).toBe(account);
  await person.click(20, 20);
  await expect.poll(done).toBe(1);
  await person.handBack();
  expect(await listed()).toEqual(before);
});

test('is kept from a raw CDP client, which can still use the other tabs', async () => {
  await agent.call('browser_page', { action: 'open', url: agent.site.page(framed()) });
  const cdpUrl = /cdpUrl: (\S+)/.exec(await agent.call('browser_session', { action: 'info' }))![1];
  const browser = await chromium.connectOverCDP(cdpUrl);
  onTestFinished(() => browser.close());
  const [context] = browser.contexts();
  const [page, ...others] = context.pages();
  expect([await page.locator('h1').innerText(), others]).toEqual(['Shop', []]);
  expect((await context.cookies()).map(({ domain }) => domain)).not.toContain(BANK);
  await expect(page.goto(account)).rejects.toThrow(/looks like a banking site/);

  writeGrant(agent.runtime.dataDir, '127.0.0.1', 'read');
  await expect(page.mouse.click(5, 5)).rejects.toThrow(/granted read/);
  await page.goto(redirectTo(account)).catch(() => undefined);
  await expect.poll(() => page.isClosed()).toBe(true);
});
