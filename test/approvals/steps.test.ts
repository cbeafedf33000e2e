import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema, type ElicitResult } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { whatOf } from '../../src/protocol/audit';
import { readAudit } from '../../src/store/audit/readAudit';
import { listGrants, writeGrant } from '../../src/store/siteGrants';
import { refOf } from '../support/agent';
import { connectHttp } from '../support/mcpClient';
import { launchViewer, RESULTS } from '../support/viewer';
import { withOptions } from '../support/withOptions';
import { violationsIn } from '../ui/accessibility';
import { BANK, CHECKOUT, click, useSignedIn } from './signedIn';

const { agent, person, atBank, done, inPage } = useSignedIn();

const SENDS = `onclick="fetch('/done')"`;
const BIG = 'style="position:absolute;left:0;top:0;width:300px;height:100px;border:0"';
const PAY = click('Pay now');

describe('a card', () => {
  test('shows the site, the element and the values, and holds the step until a yes that counts once', async () => {
    const cards = person(async () => (done() === 0 ? 'once' : 'deny'));
    await agent.open(CHECKOUT);
    expect(await agent.act(PAY)).toContain('Thank you');
    expect(cards).toMatchObject([{ site: '127.0.0.1', consequence: 'pay', step: 'Click button "Pay now"' }]);
    expect(cards[0].values).toEqual([
      { name: 'Amounts shown', value: '$12.50' },
      { name: 'Address', value: '1 Quay Street' },
      { name: 'Card number', value: '••• 4242' },
      { name: 'Password', value: '•••' },
      { name: 'Goes to', value: `${agent.site.origin}/done` },
    ]);
    await expect(agent.call('browser_navigate', { action: 'reload' })).rejects.toThrow(/^approval_denied/);
    await agent.open(CHECKOUT);
    await expect(agent.act(PAY)).rejects.toThrow(/^approval_denied: The user denied/);
    expect(done()).toBe(1);
    const audit = await readAudit(agent.runtime.dataDir, 100);
    expect(audit.filter(({ event }) => event === 'approval').map(whatOf)).toEqual([
      'approval browser_act pay once in the view',
      'approval browser_navigate send deny in the view',
      'approval browser_act pay deny in the view',
    ]);
    expect(audit.at(-1)).toMatchObject({ site: '127.0.0.1' });
    expect(JSON.stringify(audit)).not.toMatch(/Quay|Pay now/);
  });

  test('"always" grants the site in full, and no other', async () => {
    const cards = person('always');
    await agent.open(`<button ${SENDS}>Delete</button>`);
    await agent.act(click('Delete'), click('Delete'));
    expect([cards.length, done()]).toEqual([1, 2]);
    expect(listGrants(agent.runtime.dataDir)).toEqual([{ site: '127.0.0.1', level: 'full' }]);

    const inFrame = person('deny');
    await agent.open(`<iframe src="${agent.site.crossSite(agent.site.page(CHECKOUT))}" height="400"></iframe>`);
    await expect(agent.act(PAY)).rejects.toThrow(/^approval_denied/);
    expect(inFrame).toMatchObject([{ site: 'localhost' }]);
  });

  test('is a refusal with nobody to ask, and a denial with no answer', async () => {
    await agent.open(CHECKOUT);
    await expect(agent.act(PAY)).rejects.toThrow(/^approval_required.*tiller sites grant 127.0.0.1 full/);
    withOptions(agent.runtime, { approvalTimeoutMs: 50 });
    person(async () => undefined);
    await expect(agent.act(PAY)).rejects.toThrow(/^approval_denied.*no answer/);
    expect([agent.runtime.approvals.cards, done()]).toEqual([[], 0]);
  });

  test.each([
    ['a value', 'document.forms[0].address.value = "9 Other Road"'],
    ['the price', 'total.textContent = "Total: $1,250.00"'],
    ["the form's address", 'document.forms[0].action = "/done?to=other"'],
    ['the button', 'document.querySelector("button").outerHTML = "<button>Pay now</button>"'],
  ])('is void once the page has changed %s', async (_what, change) => {
    person(() => inPage(change).then(() => 'once'));
    await agent.open(CHECKOUT);
    await expect(agent.act(PAY)).rejects.toThrow(/^approval_void/);
    expect(done()).toBe(0);
  });

  test('is withdrawn when the page navigates, and outlasts a countdown', async () => {
    person(() => inPage('location.reload()').then(() => undefined));
    await agent.open(CHECKOUT);
    await expect(agent.act(PAY)).rejects.toThrow(/^approval_void/);
    person(() => inPage('clock.textContent = "9:58"').then(() => 'once'));
    await agent.open(`${CHECKOUT}<p>Held for <b id="clock">9:59</b>`);
    expect(await agent.act(PAY)).toContain('Thank you');
  });

  test("cannot be answered with an agent's token, and ends with its call", async () => {
    const cancelling = new AbortController();
    const cards = person(async () => undefined);
    await agent.open(CHECKOUT);
    const request = { name: 'browser_act', arguments: { steps: [PAY] } };
    const paying = agent.client.callTool(request, undefined, { signal: cancelling.signal }).catch(() => 'cancelled');
    await expect.poll(() => cards.length).toBe(1);
    const answer = { card: cards[0].id, action: 'once' };
    await expect(agent.call('panel_approval', answer)).rejects.toThrow(/^forbidden/);
    expect((await agent.runtime.rest('POST', '/v1/tools/panel_approval', answer)).status).toBe(403);
    cancelling.abort();
    expect(await paying).toBe('cancelled');
    await expect.poll(() => agent.runtime.approvals.cards).toEqual([]);
    const late = await agent.runtime.rest('POST', '/v1/tools/panel_approval', answer, agent.runtime.ownerToken);
    expect([late.status, done()]).toEqual([404, 0]);
  });

  test("never shows a vault's secret, wherever the page has put it", async () => {
    const value = 'plum "tree" orchard';
    agent.runtime.sessions.all[0].secrets.add({ name: 'PHRASE', origin: agent.site.origin, value });
    const cards = person('deny');
    await agent.open(`<ul><li>${'x '.repeat(144)}${value}<form action="/done/${encodeURIComponent(value)}">
      <input aria-label="Note" value='${value}'><input type="hidden" name="copy" value="${btoa(value)}">
      <button ${BIG}>Send ${value}</button></form>`);
    await expect(agent.act({ action: 'click', x: 20, y: 20 })).rejects.toThrow(/^approval_denied/);
    expect(cards[0].values).toHaveLength(4);
    expect(JSON.stringify(cards)).not.toMatch(/plum|orchard|cGx1b/);
  });
});

describe('what waits', () => {
  const onKey = (key: string) => `onkeydown="event.key === '${key}' && fetch('/done')"`;
  const press = (text: string, value: string) => ({ action: 'press', text, value });

  test.each<[string, string, string, Record<string, unknown>]>([
    ['Enter in a form', 'pay', CHECKOUT, press('Address', 'Enter')],
    ['a typed line break', 'pay', CHECKOUT, { action: 'type', text: 'Address', value: '\n' }],
    ['Space on a button', 'pay', CHECKOUT, press('Pay now', 'Space')],
    ['a plain button that sends a card', 'pay', CHECKOUT.replace('Pay now', 'Continue'), click('Continue')],
    ['a click by position', 'delete', `<button ${BIG} ${SENDS}>Löschen</button>`, { action: 'click', x: 9, y: 9 }],
    ['an icon', 'delete', `<button ${BIG} ${SENDS}><i class="fa-trash"></i></button>`, { action: 'click', x: 9, y: 9 }],
    [
      'Control+Enter',
      'send',
      `<textarea aria-label="Text" ${onKey('Enter')}>Hi</textarea>`,
      press('Text', 'Control+Enter'),
    ],
    ['Enter in a chat', 'send', `<input aria-label="Message" value="Hi" ${onKey('Enter')}>`, press('Message', 'Enter')],
    [
      'the Delete key',
      'delete',
      `<div role="option" tabindex="0" ${onKey('Delete')}>Mail</div>`,
      press('Mail', 'Delete'),
    ],
    [
      'a choice',
      'delete',
      `<select aria-label="Actions" onchange="fetch('/done')"><option>None<option>Delete all</select>`,
      { action: 'select', text: 'Actions', value: 'Delete all' },
    ],
    [
      'a drag to the bin',
      'delete',
      `<p draggable="true">Mail</p><button ondragover="return false" ondrop="fetch('/done')">Trash</button>`,
      { action: 'drag', text: 'Mail', to: 'Trash' },
    ],
    [
      'an upload',
      'upload',
      `<input type="file" aria-label="File" onchange="fetch('/done')">`,
      { action: 'upload', text: 'File', value: 'a.txt', base64: 'aGk=' },
    ],
  ])('%s', async (_way, consequence, html, step) => {
    const cards = person(async () => (cards.length === 1 ? 'deny' : 'once'));
    await agent.open(html);
    await expect(agent.act(step)).rejects.toThrow(/^approval_denied/);
    expect(done()).toBe(0);
    await agent.act(step);
    await expect.poll(done).toBe(1);
    expect(cards).toMatchObject([{ consequence }, { consequence }]);
  });

  test("a click by position into another site's frame", async () => {
    const cards = person('deny');
    const inner = agent.site.crossSite(agent.site.page(`<button ${BIG} ${SENDS}>Buy</button>`));
    await agent.open(`<iframe src="${inner}" style="position:absolute;left:400px;top:200px"></iframe>`);
    await expect(agent.act({ action: 'click', x: 450, y: 250 })).rejects.toThrow(/^approval_denied/);
    expect(cards).toMatchObject([{ site: 'localhost', step: 'Click button "Buy"' }]);
  });

  test('a later step of a batch, with the values that the earlier ones entered', async () => {
    const cards = person('deny');
    await agent.open(CHECKOUT);
    const batch = agent.act({ action: 'fill', text: 'Address', value: '2 Mill Lane' }, PAY);
    await expect(batch).rejects.toThrow(/^approval_denied: Step 2 of 2/);
    expect(cards[0].values).toContainEqual({ name: 'Address', value: '2 Mill Lane' });
  });

  test("accepting a page's question, a script, and a request that writes", async () => {
    const cards = person('deny');
    await agent.open(`<button onclick="confirm('Are you sure?') && fetch('/done')">Go</button>`);
    await expect(agent.act(click('Go'), { action: 'dialog', value: 'accept' })).rejects.toThrow(/^approval_denied/);
    await agent.act({ action: 'dialog', value: 'dismiss' });
    await expect(agent.call('browser_evaluate', { expression: 'fetch("/done")' })).rejects.toThrow(/^approval_denied/);
    await expect(agent.call('browser_fetch', { url: '/done', body: 'to=me' })).rejects.toThrow(/^approval_denied/);
    expect(cards).toMatchObject([
      { consequence: 'confirm' },
      { consequence: 'script', values: [{ value: 'fetch("/done")' }] },
      { consequence: 'request', values: [{ value: 'to=me' }] },
    ]);
    expect(done()).toBe(0);
  });

  test('nothing in a throw-away session, but its replay with a profile', async () => {
    const cards = person('deny');
    const other = await connectHttp(agent.runtime.origin, agent.runtime.agentToken);
    onTestFinished(other.close);
    await other.call('browser_session', { action: 'create' });
    await other.call('browser_navigate', { url: atBank(agent.site.page(CHECKOUT)) });
    await other.call('browser_act', { steps: [PAY] });
    await other.call('browser_evaluate', { expression: '1' });
    expect([cards, done()]).toEqual([[], 1]);

    const replay = () => other.call('browser_trace', { action: 'replay', profile: 'second' });
    writeGrant(agent.runtime.dataDir, BANK, 'act');
    await expect(replay()).rejects.toThrow(/^approval_denied: Step \d/);
    expect([cards.length, done()]).toEqual([1, 1]);
  });

  test('no ordinary step', async () => {
    const cards = person('deny');
    await agent.open(`<form role="search" onsubmit="return false"><input aria-label="Find"><button>Submit</button></form>
      <button>Remove filters</button><label><input type="radio">Pay by card</label><button>Next page</button>
      <a href="/done">How to delete an old branch in Git</a>`);
    const steps = ['Remove filters', 'Pay by card', 'Next page', 'How to delete an old branch in Git'].map(click);
    await agent.act({ action: 'type', text: 'Find', value: 'a b\n' }, ...steps);
    expect([cards, done()]).toEqual([[], 1]);
  });
});

test('on a site that is granted read, an agent only looks and follows links', async () => {
  writeGrant(agent.runtime.dataDir, '127.0.0.1', 'read');
  const snapshot = await agent.open(`<input aria-label="Name"><button ${SENDS}>Go</button><a href="/done">Next</a>`);
  const refusal = /^blocked_by_policy.*granted read/;
  await expect(agent.act(click('Go'))).rejects.toThrow(refusal);
  await expect(agent.act({ action: 'fill', ref: refOf(snapshot, 'Name'), value: 'A' })).rejects.toThrow(refusal);
  await expect(agent.call('browser_evaluate', { expression: '1' })).rejects.toThrow(refusal);
  await expect(agent.call('browser_fetch', { url: '/done', method: 'POST' })).rejects.toThrow(refusal);
  const cookie = { action: 'set', kind: 'cookies', name: 'a', value: 'b' };
  await expect(agent.call('browser_storage', cookie)).rejects.toThrow(refusal);
  expect(done()).toBe(0);
  expect(await agent.act({ action: 'scroll' }, click('Next'))).toContain('Thank you');

  await writeFile(join(agent.runtime.dataDir, 'sites/127.0.0.1.json'), '{"version":2,"level":"full"}');
  await expect(agent.act(click('Thank you'))).rejects.toThrow(/^blocked_by_policy.*newer Tiller/);
});

test('an MCP client is asked only if that is turned on, and must choose a yes', async () => {
  const client = new Client({ name: 'asking client', version: '1' }, { capabilities: { elicitation: {} } });
  const messages: string[] = [];
  let result: ElicitResult = { action: 'accept', content: { answer: 'once' } };
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    messages.push(params.message);
    return result;
  });
  const requestInit = { headers: { authorization: `Bearer ${agent.runtime.agentToken}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', agent.runtime.origin), { requestInit }));
  onTestFinished(() => client.close());
  await agent.open(CHECKOUT);
  const input = { session: agent.runtime.sessions.all[0].id, tab: 't1', steps: [PAY] };
  const pay = async () => JSON.stringify(await client.callTool({ name: 'browser_act', arguments: input }));

  expect(await pay()).toContain('approval_required');
  expect(messages).toEqual([]);
  withOptions(agent.runtime, { approveInClient: true });
  const yes = result;
  for (result of [{ action: 'decline' }, { action: 'cancel' }, { action: 'accept', content: {} }] as const) {
    expect(await pay()).toContain('approval_denied');
  }
  expect(done()).toBe(0);
  result = yes;
  expect(await pay()).toContain('Thank you');
  expect(messages[0]).toMatch(/^asking client wants to pay or order on 127.0.0.1[^]*Pay now[^]*1 Quay Street/);
});

test('the dashboard shows a card as text, and takes the answer', async () => {
  const viewer = await launchViewer();
  onTestFinished(() => viewer.close());
  const page = await viewer.newPage();
  await agent.open(CHECKOUT.replace('1 Quay Street', '<b>1</b> Quay Street'));
  await page.goto(agent.runtime.dashboardUrl);
  await page.locator('canvas').waitFor();
  const paying = agent.act(PAY);
  const card = page.getByRole('region', { name: 'Approval' });
  const allow = card.getByRole('button', { name: 'Allow Once', disabled: false });
  await allow.waitFor();
  expect(await card.innerText()).toMatch(/pay or order on 127.0.0.1[^]*"Pay now"[^]*<b>1<\/b> Quay Street/);
  expect(await page.title()).toContain('An agent needs you');
  for (const [colorScheme, width] of [
    ['dark', 360],
    ['light', 1000],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 640 });
    expect(await violationsIn(page)).toEqual([]);
    await page.screenshot({ path: join(RESULTS, `approval-${colorScheme}.png`) });
  }
  expect(done()).toBe(0);
  await allow.click();
  expect(await paying).toContain('Thank you');
  await card.waitFor({ state: 'detached' });
});
