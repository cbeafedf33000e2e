import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { chromium } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { Screencast } from '../../src/browser/live/screencast';
import { writeGrant } from '../../src/store/siteGrants';
import { pageText, refOf } from '../support/agent';
import { connectHttp } from '../support/mcpClient';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { startSite } from '../support/site';
import { startPersonsBrowser, type PersonsBrowser } from './personsBrowser';

const DENIED = 'denied.localhost';

let person: PersonsBrowser;
let tiller: TestRuntime;
let site: Awaited<ReturnType<typeof startSite>>;

beforeAll(async () => {
  [person, site] = await Promise.all([startPersonsBrowser(), startSite()]);
  const reach = { attach: person.portFile, bridge: true, allowExecute: true, redactOcr: 'onRequest' } as const;
  tiller = await startTestRuntime({
    ...reach,
    denyDomains: [DENIED],
    allowedHosts: ['127.0.0.1', 'localhost', DENIED],
  });
  for (const host of ['127.0.0.1', 'localhost']) writeGrant(tiller.dataDir, host, 'full');
});
afterAll(async () => {
  await tiller.close();
  await person.close();
  site.close();
});

test('the person opens a page of their own, and pairs the bridge', async () => {
  await person.open(site.page('<h1>Mine</h1>'));
  await person.pair(tiller);
  await person.setScope('browser');
  await expect.poll(() => tiller.sessions.sources.bridged.isConnected).toBe(true);
});

describe.each(['launched', 'attached', 'bridged'])('in a browser that is %s', (source) => {
  let mcp: Awaited<ReturnType<typeof connectHttp>>;
  let before: string[];
  const open = (html: string) => mcp.call('browser_navigate', { url: site.page(html) });
  const act = (...steps: object[]) => mcp.call('browser_act', { steps });

  beforeAll(async () => {
    before = await person.urls();
    mcp = await connectHttp(tiller.origin, tiller.agentToken);
    await mcp.call('browser_session', { action: 'create', source });
  });
  afterAll(() => mcp.close());

  test('reads a page, fills its form and goes back', async () => {
    const thanks = site.page('<h1>Thanks</h1><script>document.write(location.search)</script>');
    const page = await open(`<form action="${thanks}"><label>Name <input name="n"></label>
      <label>Size <select name="s"><option>S<option>L</select></label><button>Go</button></form>`);
    const reply = await act(
      { action: 'fill', ref: refOf(page, 'Name'), value: 'Åsa' },
      { action: 'select', ref: refOf(page, 'Size'), value: 'L' },
      { action: 'click', ref: refOf(page, 'Go') },
    );
    expect(reply).toContain('?n=%C3%85sa&s=L');
    expect(await mcp.call('browser_navigate', { action: 'back' })).toContain('button "Go"');
  });

  test('acts in a frame of another site, and in a closed shadow root', async () => {
    const inner = site.crossSite(site.page(`<button onclick="this.textContent = 'Pressed'">Inner</button>`));
    const page = await open(`<iframe src="${inner}"></iframe><div id="host"></div><script>
      host.attachShadow({ mode: 'closed' }).innerHTML = '<label><input type="checkbox"> Hidden away</label>'</script>`);
    expect(await act({ action: 'click', ref: refOf(page, 'Inner') })).toContain('Pressed');
    expect(await act({ action: 'check', ref: refOf(page, 'Hidden away') })).toContain('checked');
  });

  test('answers a dialog', async () => {
    await open(`<button onclick="this.textContent = prompt('Who?')">Ask</button>`);
    expect(await act({ action: 'click', text: 'Ask' })).toContain('Dialog (prompt): "Who?"');
    expect(await act({ action: 'dialog', value: 'accept', promptText: 'Me' })).toContain('"Me"');
  });

  test('is told of a popup, and can use and close it', async () => {
    await open(`<a target="_blank" href="${site.page('<title>Second</title><h1>Popped</h1>')}">Pop</a>`);
    await act({ action: 'click', text: 'Pop' });
    const list = () => mcp.call('browser_page', { action: 'list' });
    await expect.poll(list).toContain('t2 "Second"');
    expect(await mcp.call('browser_snapshot', { tab: 't2' })).toContain('# Popped');
    expect(await mcp.call('browser_page', { action: 'close', tab: 't2' })).toContain('Closed tab t2.');
  });

  test('extracts, evaluates, fetches, and shows the logs', async () => {
    const api = site.route('/api', (_request, response) => response.end('{"berths":3}'));
    await open(`<h1>Harbour</h1><p>Open <b>daily</b></p><script>fetch('${api}'); console.warn('Low tide')</script>`);
    expect(await mcp.call('browser_extract')).toContain('Open **daily**');
    expect(pageText(await mcp.call('browser_evaluate', { expression: '6 * 7' }))).toBe('42');
    expect(await mcp.call('browser_inspect', { kind: 'console' })).toContain('Low tide');
    expect(await mcp.call('browser_inspect', { kind: 'network', find: 'api' })).toMatch(
      /GET .*\/api.* 200|200 .*\/api/,
    );
    expect(await mcp.call('browser_fetch', { url: api })).toContain('"berths"');
  });

  test('uploads a file, and tells of a download', async () => {
    await writeFile(join(tiller.root, 'note.txt'), 'Tøj');
    const file = site.route('/file.csv', (_request, response) => {
      response.writeHead(200, { 'content-disposition': 'attachment' }).end('a,b');
    });
    await open(`<label>File <input type="file" onchange="this.files[0].text().then((text) =>
      out.append(this.files[0].name + ' ' + this.files[0].type + ' ' + text))"></label><p id="out"></p><a href="${file}">Get</a>`);
    const waits = { action: 'wait', value: 'note.txt text/plain Tøj' };
    await act({ action: 'upload', text: 'File', value: 'note.txt' }, waits);
    await act({ action: 'click', text: 'Get' });
    await expect.poll(() => mcp.call('browser_inspect', { kind: 'downloads' })).toMatch(/"file.csv".*3 bytes at/);
  });

  test('draws for a screenshot and for the live view at once, under emulation', async () => {
    await open('<style>@media (prefers-color-scheme: dark) { html { background: #00f } }</style><p>Sky');
    await mcp.call('browser_emulate', { colorScheme: 'dark' });
    const onFrame = vi.fn();
    const live = new Screencast(tiller.sessions.all[0].tabs[0], { width: 400, height: 300 }, onFrame);
    await expect.poll(() => onFrame.mock.calls.length).toBeGreaterThan(0);
    const { content } = await mcp.result('browser_capture', { format: 'png' });
    const { data } = PNG.sync.read(Buffer.from(content[1].data, 'base64'));
    expect([...data.subarray(-4)]).toEqual([0, 0, 255, 255]);
    live.close();
  });

  test('is held to the domain rules and the network rules before a request leaves', async () => {
    const denied = site.route('/denied', (_request, response) => response.end()).replace('127.0.0.1', DENIED);
    const unlisted = denied.replace(DENIED, 'unlisted.localhost');
    const hop = site.route('/hop', (_request, response) => response.writeHead(302, { location: denied }).end());
    await expect(mcp.call('browser_navigate', { url: hop })).rejects.toThrow(/^blocked_by_policy: .*denied/);
    const tries = [denied, unlisted, `${tiller.origin}/health`].map(
      (url) => `fetch('${url}', { mode: 'no-cors' }).then(() => 'reached', () => 'refused')`,
    );
    await open(`<iframe src="${denied}"></iframe><script>
      Promise.all([${tries}]).then((all) => document.body.append(all.join(' ')))</script>`);
    await act({ action: 'wait', value: 'refused refused refused' });
    expect(site.hits).not.toContain('/denied');
  });

  test('runs a Playwright snippet, whose routes come before the rules', async () => {
    await open(`<button onclick="fetch('/mocked').then((r) => r.text()).then((t) => this.after(t))">Load</button>`);
    const code = `await page.route('**/mocked', (route) => route.fulfill({ body: 'Made up' }));
      await page.getByRole('button').click();
      await page.getByText('Made up').waitFor();
      [pages().length, (await snapshot()).includes('Made up')]`;
    expect(pageText(await mcp.call('browser_execute', { code }))).toBe('[ 1, true ]');
  });

  test("lets a raw client in, which sees the session's tabs alone", async () => {
    await open('<title>Shared</title>');
    const cdpUrl = /ws:\S+/.exec(await mcp.call('browser_session', { action: 'info' }))![0];
    const browser = await chromium.connectOverCDP(cdpUrl);
    const [context] = browser.contexts();
    expect(await Promise.all(context.pages().map((page) => page.title()))).toEqual(['Shared']);
    const second = await context.newPage();
    await second.goto(site.page('<h1>By hand</h1>'));
    expect(await mcp.call('browser_snapshot', { tab: 't3' })).toContain('By hand');
    const raw = await context.newCDPSession(second);
    raw.on('Fetch.requestPaused', ({ requestId }) =>
      raw.send('Fetch.fulfillRequest', { requestId, responseCode: 201 }),
    );
    await raw.send('Fetch.enable', { patterns: [{ urlPattern: String.raw`*/\data\?*` }] });
    expect(await second.evaluate("fetch('/data?all').then(({ status }) => status)")).toBe(201);
    await browser.close();
    expect(await open('<h1>Still working</h1>')).toContain('Still working');
  });

  test('lets Puppeteer in too, and both clients can take a picture of a tab in the background', async () => {
    const browserWSEndpoint = /ws:\S+/.exec(await mcp.call('browser_session', { action: 'info' }))![0];
    const browser = await puppeteer.connect({ browserWSEndpoint, defaultViewport: null });
    expect(await browser.pages()).toHaveLength(2);
    const page = await browser.newPage();
    await page.goto(site.page('<title>Third</title>'));
    expect([await page.title(), (await page.screenshot()).length > 0]).toEqual(['Third', true]);
    await page.close();
    await browser.disconnect();
    const code = 'for (const n of [1, 2, 3]) await page.screenshot(); "Taken"';
    expect(await mcp.call('browser_execute', { code })).toContain('Taken');
  });

  test('says which browser it is, and leaves the person their tabs alone', async () => {
    const expected = {
      launched: 'throw-away profile',
      attached: `attached at ${person.folder}`,
      bridged: 'profile "Work"',
    };
    expect(await mcp.call('browser_session', { action: 'info' })).toContain(expected[source]);
    await mcp.call('browser_session', { action: 'close' });
    await expect.poll(person.urls).toEqual(before);
  });
});
