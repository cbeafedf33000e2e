import { readFile, writeFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { refOf } from '../support/agent';
import { connectHttp } from '../support/mcpClient';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { startSite } from '../support/site';
import { launchViewer, liveView, RESULTS } from '../support/viewer';
import { violationsIn } from '../ui/accessibility';
import { noteComplaints } from '../ui/complaints';
import { drawerOf, type DrawerHost } from './drawer';
import { MAX_DRAWN_ROWS, testTheViews } from './inEveryHost';

let viewer: Browser;
let runtime: TestRuntime;
let mcp: Awaited<ReturnType<typeof connectHttp>>;
let host: DrawerHost;
let drawer: ReturnType<typeof drawerOf>;
const complaints: string[] = [];

beforeAll(async () => {
  const [site, forbidden] = await Promise.all([startSite(), startSite()]);
  [viewer, runtime] = await Promise.all([launchViewer(), startTestRuntime({ allowedHosts: [site.origin] })]);
  mcp = await connectHttp(runtime.origin, runtime.agentToken);
  const permissions = ['clipboard-read', 'clipboard-write'];
  const page = await viewer.newPage({ viewport: { width: 1100, height: 760 }, permissions });
  noteComplaints(page, complaints);
  await page.goto(runtime.dashboardUrl);
  host = {
    name: 'dashboard',
    page,
    root: page,
    site,
    forbidden,
    caller: 'test client',
    narrowWidth: 390,
    call: (tool, input) => mcp.call(tool, input).catch(({ message }: Error) => message),
    async savedBy(start) {
      const [download] = await Promise.all([page.waitForEvent('download'), start()]);
      return { name: download.suggestedFilename(), text: await readFile(await download.path(), 'utf8') };
    },
    setTheme: (theme) =>
      page.emulateMedia({
        colorScheme: theme === 'light' ? 'light' : 'dark',
        forcedColors: theme === 'high-contrast' ? 'active' : 'none',
      }),
  };
  drawer = drawerOf(host);
});

afterEach(() => expect(complaints.splice(0)).toEqual([]));

afterAll(async () => {
  await Promise.all([viewer.close(), mcp.close()]);
  await runtime.close();
  host.site.close();
  host.forbidden.close();
});

const NO_ICON = '<link rel="icon" href="data:,">';

const open = (html: string) => mcp.call('browser_page', { action: 'open', url: host.site.page(NO_ICON + html) });
const act = (...steps: object[]) => mcp.call('browser_act', { steps });
/** As the page's own timer would run it. A request that hangs from the load on would make opening wait in vain. */
const inPage = (expression: string) =>
  runtime.sessions.all[0].tabs.at(-1)!.cdp.send('Runtime.evaluate', { expression });

async function expectState(title: string) {
  await drawer.region.getByRole('heading', { name: title }).waitFor();
  expect(await violationsIn(host.page)).toEqual([]);
  await host.page.screenshot({ path: join(RESULTS, `views-state-${title.replace(/\W+/g, '-')}.png`) });
}

test('before any call, each view says what it will show', async () => {
  await drawer.tab('Network').click();
  await expectState('No tab to inspect');
  await drawer.tab('Activity').click();
  await expectState('No calls yet');
});

describe('in the dashboard', () => testTheViews(() => host));

describe('Snapshot', () => {
  test("follows the page, and leaves the agent's news and refs alone", async () => {
    host.site.route('/later', (_request, response) => response.end('Sold out'));
    const before = await open(`<p>${'Words that stay. '.repeat(30)}</p><button onclick="this.remove()">Buy</button>`);
    await drawer.show('Snapshot');
    await drawer.lines.getByText('Words that stay').waitFor();
    await inPage(`fetch('/later').then((reply) => reply.text()).then((text) => document.body.append(text))`);
    await drawer.lines.getByText('Sold out').waitFor();
    expect(await mcp.call('browser_snapshot', { mode: 'diff' })).toMatch(/^[+~] .*Sold out/m);
    await drawer.choose('Scope', 'Controls only');
    await drawer.lines.getByText('Words that stay').waitFor({ state: 'detached' });
    await drawer.lines.getByText('Buy').waitFor();
    await act({ action: 'click', ref: refOf(before, 'Buy') });
    await drawer.lines.getByText('(no controls)').waitFor();
  });

  test('says when the budget cuts the page, and can show all of it', async () => {
    await open(Array.from({ length: 1500 }, (_, index) => `<p>Paragraph number ${index}</p>`).join(''));
    await drawer.show('Snapshot');
    await drawer.status.getByText('Cut to fit the budget').waitFor();
    await drawer.choose('Scope', 'Whole page');
    await drawer.filter.fill('1499');
    await expect.poll(() => drawer.lines.allInnerTexts()).toEqual(['Paragraph number 1499']);
  });

  test('waits behind a call, and says why a page cannot be read', async () => {
    const page = await open(`<button onclick="alert('Hello')">Greet</button>`);
    await drawer.show('Activity');
    const stop = new AbortController();
    const steps = [{ action: 'wait', value: 'Never there' }];
    const waiting = mcp.client.callTool({ name: 'browser_act', arguments: { steps } }, undefined, stop);
    await drawer.row('Never there').getByText('Running…').waitFor();
    await drawer.show('Snapshot');
    await expectState('Reading the page…');
    stop.abort();
    await expect(waiting).rejects.toThrow();

    await act({ action: 'click', ref: refOf(page, 'Greet') });
    await expectState('A dialog holds the page');
    await act({ action: 'dialog', value: 'accept' });
    await drawer.lines.getByText('Greet').waitFor();
    await host.call('browser_navigate', { url: host.site.route('/broken', (request) => request.socket.destroy()) });
    await expectState('The page cannot be read');
  });
});

describe('Network', () => {
  test('updates a pending request and its open details, and clears the view alone', async () => {
    const held = new Promise<ServerResponse>((resolve) =>
      host.site.route('/slow', (_request, response) => resolve(response)),
    );
    await open('<p>Waiting');
    await inPage(`fetch('/slow').then((reply) => reply.text())`);
    await drawer.show('Network');
    await drawer.row(/slow.*pending/).click();
    await drawer.tab('Response').click();
    await drawer.details.getByText('There is no reply yet').waitFor();
    (await held).end('At last');
    await drawer.details.getByText('At last').waitFor();
    await drawer.row(/slow.*200/).waitFor();

    await drawer.button('Clear Requests from View').click();
    await expectState('No requests yet');
    expect(await mcp.call('browser_inspect', { kind: 'network' })).toContain('/slow');
  });

  test("shows a stream's messages, and refuses a curl command that would lack a file", async () => {
    host.site.route('/events', (_request, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: <b>Tide</b>\n\n');
    });
    host.site.route('/upload', (request, response) => request.resume().on('end', () => response.end()));
    await writeFile(join(runtime.root, 'notes.txt'), 'Notes');
    const form = await open(`<form method="post" action="/upload" enctype="multipart/form-data">
      <input type="file" name="file" aria-label="File"><button>Send</button></form>
      <script>onload = () => new EventSource('/events')</script>`);
    await drawer.show('Network');
    await drawer.row('events').click();
    await drawer.tab('Response').click();
    await drawer.details.getByText('message: <b>Tide</b>').waitFor();

    await act(
      { action: 'upload', ref: refOf(form, 'File'), value: 'notes.txt' },
      { action: 'click', ref: refOf(form, 'Send') },
    );
    await drawer.row('upload').click();
    await drawer.button('Copy as curl, with Cookies').click();
    await host.page.getByRole('alert').getByText('This request cannot be copied as curl').waitFor();
  });

  test('draws only the rows in view of 10,000, and says how many the log has dropped', async () => {
    // A request that the page's own policy blocks is logged like any other, and costs no connection.
    await open(`<meta http-equiv="Content-Security-Policy" content="img-src data:"><script>onload = async () => {
      for (let n = 0; n < 10000; n++) new Image().src = '/picture' + n;
      setTimeout(() => fetch('/last'));
    }</script>`);
    await drawer.show('Network');
    await drawer.row('last').waitFor({ timeout: 100_000 });
    expect(await drawer.status.innerText()).toMatch(/^10,000 requests.*2 older requests dropped$/);
    expect(await drawer.rows.count()).toBeLessThan(MAX_DRAWN_ROWS);
    await drawer.table.press('Home');
    await expect.poll(() => drawer.rows.first().getAttribute('aria-rowindex')).toBe('2');
    expect(await drawer.rows.count()).toBeLessThan(MAX_DRAWN_ROWS);
    await mcp.call('browser_page', { action: 'close' });
  }, 120_000);
});

test('Activity holds nothing that a person typed, even where the page repeats it', async () => {
  const form = await open(`<title>Sign in</title><p>${'Words that stay. '.repeat(30)}</p>
    <input type="password" id="field" aria-label="Password" style="position:fixed;inset:0;width:100%;height:50%">
    <button style="position:fixed;bottom:0"
      onclick="this.after(field.value); history.pushState(0, '', '/hello/' + field.value)">Repeat</button>`);
  const view = liveView(host.page);
  await view.currentTab.getByText('Sign in').waitFor();
  await drawer.show('Activity');
  await view.takeOver();
  await view.canvas.click(await view.at(100, 100));
  await host.page.keyboard.type('belaying');
  await view.handBack();
  await act({ action: 'click', ref: refOf(form, 'Repeat') });
  await drawer.row('"Repeat"').waitFor();
  const persons = await drawer.row(/You/).locator('.column-main').allTextContents();
  expect(persons.slice(-2).map((text) => text.trim())).toEqual(['ok: Take Over', 'ok: Hand Back']);
  await drawer.row('"Repeat"').click();
  await expect.poll(() => drawer.details.innerText()).toMatch(/Navigated to \S+\/hello\/\[withheld\]/);
  expect(await drawer.region.innerHTML()).not.toContain('belaying');
});

test('the drawer moves, resizes by keyboard, and comes back as it was after a reload', async () => {
  await open('<h1>Quiet</h1>');
  await drawer.show('Console');
  await drawer.button('Move Views Beside').click();
  const sash = drawer.region.getByRole('separator');
  await sash.press('ArrowLeft');
  await host.page.reload();
  await expectState('No messages yet');
  expect(await drawer.region.boundingBox()).toMatchObject({ x: 550, y: 0, width: 550 });
  await drawer.button('Hide Views').click();
  await drawer.filter.waitFor({ state: 'detached' });
});

test('the button and the key stop agents until Resume, and Audit lists that and tells of an edit', async () => {
  const { page } = host;
  const view = liveView(page);
  await open('<title>Harbour</title><h1>Harbour</h1>');
  const waiting = host.call('browser_act', { steps: [{ action: 'wait', value: 'Never there', timeoutMs: 25_000 }] });
  await drawer.show('Audit');
  await drawer.button('Move Views Below').click();
  await drawer.region.getByText('Whole.').waitFor();
  await drawer.rows.last().getByText('browser_act wait').waitFor();
  await view.button('Stop All Agents').click();
  expect(await waiting).toMatch(/^stopped: /);
  await drawer.rows.last().getByText('stop', { exact: true }).waitFor();
  await drawer.row('browser_act wait').last().click();
  await drawer.details.getByText(host.site.origin).waitFor();
  expect(await violationsIn(page)).toEqual([]);
  await page.screenshot({ path: join(RESULTS, 'views-audit.png') });
  await view.button('Resume').click();
  await view.button('Resume').waitFor({ state: 'detached' });
  expect(await host.call('browser_snapshot')).toContain('Harbour');

  await page.keyboard.press('Control+Shift+F9');
  await page.getByText('Agents are stopped.').waitFor();
  const file = join(runtime.dataDir, 'audit.ndjson');
  await writeFile(file, (await readFile(file, 'utf8')).replace('"seq":2,', '"seq":7,'));
  await drawer.button('Verify Again').click();
  await drawer.region.getByText('audit.ndjson, line 2: This entry was changed').waitFor();
  await page.setViewportSize({ width: host.narrowWidth, height: 760 });
  await page.screenshot({ path: join(RESULTS, 'views-audit-narrow.png') });
});
