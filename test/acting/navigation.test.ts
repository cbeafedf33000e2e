import { describe, expect, test } from 'vitest';
import { pageText, refOf, useAgent } from '../support/agent';
import { withOptions } from '../support/withOptions';

const agent = useAgent({ settleTimeoutMs: 600 });
const go = (input: Record<string, unknown>) => agent.call('browser_navigate', input);
const tabs = (action: string, more = {}) => agent.call('browser_page', { action, ...more });

describe('navigation', () => {
  test('goes back, forward and reloads', async () => {
    await agent.open('<h1>First</h1>');
    await agent.open('<h1>Second</h1><script>document.write(sessionStorage.n = +(sessionStorage.n ?? 0) + 1)</script>');
    expect(pageText(await go({ action: 'back' }))).toBe('# First');
    expect(pageText(await go({ action: 'forward' }))).toBe('# Second\n2');
    expect(pageText(await go({ action: 'reload' }))).toBe('# Second\n3');
    await expect(go({ action: 'forward' })).rejects.toThrow(/^navigation_failed: .*no page to go forward/);
  });

  test('takes an address as a person types it', async () => {
    const url = agent.site.crossSite(agent.site.page('<h1>Local</h1>'));
    expect(await go({ url: ` ${url.replace('http://', '')} ` })).toContain('# Local');
  });

  test.each([
    ['neither a url nor an action', {}, /^invalid_input/],
    ['a file', { url: 'file:///notes.txt' }, /^blocked_by_policy/],
    ['a script', { url: 'javascript:alert(1)' }, /^blocked_by_policy/],
    ['words', { url: 'not a url' }, /^invalid_input/],
  ])('refuses %s', async (_kind, input, refusal) => {
    await expect(go(input)).rejects.toThrow(refusal);
  });

  test("follows a server's, a script's and a meta tag's redirects", async () => {
    const end = agent.site.page('<h1>End</h1>');
    const meta = agent.site.page(`<meta http-equiv=refresh content="0;url=${end}">`);
    const script = agent.site.crossSite(agent.site.page(`<script>location.replace('${meta}')</script>`));
    const url = agent.site.route('/moved', (_request, response) => response.writeHead(302, { location: script }).end());
    expect(await go({ url })).toContain('# End');
  });

  test('refuses a redirect that policy forbids', async () => {
    const location = `${agent.runtime.origin}/health`;
    const url = agent.site.route('/sneak', (_request, response) => response.writeHead(302, { location }).end());
    await expect(go({ url })).rejects.toThrow(/^blocked_by_policy/);
  });

  test("shows an error status beside the server's page", async () => {
    expect(pageText(await go({ url: `${agent.site.origin}/nothing` }))).toBe(
      '! Request failed: GET /nothing: HTTP 404\nNot found',
    );
  });

  test('names the cause when the server hangs up, and the tab works afterwards', async () => {
    const url = agent.site.route('/drop', (request) => request.socket.destroy());
    await expect(go({ url })).rejects.toThrow(/^navigation_failed: Could not open .*\/drop: /);
    expect(await agent.snapshot()).toContain('error page');
    expect(pageText(await agent.open('<h1>Fine</h1>'))).toBe('# Fine');
  });

  test('gives up on a server that never answers, and keeps the page', async () => {
    await agent.open('<h1>Still here</h1>');
    withOptions(agent.runtime, { navigationTimeoutMs: 500 });
    await expect(go({ url: agent.site.route('/never', () => undefined) })).rejects.toThrow(
      /^timeout: .*navigationTimeoutMs/,
    );
    expect(await agent.snapshot()).toContain('# Still here');
  });

  test('shows what a page draws from its first requests', async () => {
    const data = agent.site.route('/data', (_request, response) => void setTimeout(() => response.end('Fetched'), 100));
    expect(
      await agent.open(
        `<body><script>fetch('${data}').then((r) => r.text()).then((t) => document.body.append(t))</script>`,
      ),
    ).toContain('Fetched');
  });

  test('waits for an app that starts on a timer', async () => {
    expect(await agent.open(`<body><script>setTimeout(() => document.body.append('Started'), 150)</script>`)).toContain(
      'Started',
    );
  });

  test('waits for the load event if asked', async () => {
    const image = agent.site.route('/image', (_request, response) => void setTimeout(() => response.end(), 900));
    const url = agent.site.page(`<body onload="document.body.append('Loaded')"><img src="${image}">`);
    expect(await go({ url, waitUntil: 'load' })).toContain('Loaded');
  });
});

describe('a page that never finishes loading is usable', () => {
  const BUTTON = `<button onclick="this.after('Pressed')">Go</button>`;
  const silent = () => agent.site.route('/silent', () => undefined);
  test.each<[string, () => string]>([
    ['with an image that hangs', () => agent.site.page(`${BUTTON}<img src="${silent()}">`)],
    ['with a script that hangs', () => agent.site.page(`${BUTTON}<script src="${silent()}"></script>`)],
    ['with a style sheet that hangs', () => agent.site.page(`<link rel=stylesheet href="${silent()}">${BUTTON}`)],
    [
      'with markup that never ends',
      () =>
        agent.site.route('/endless', (_request, response) =>
          response.writeHead(200, { 'content-type': 'text/html' }).write(BUTTON),
        ),
    ],
    [
      'with a clock on every frame',
      () => agent.site.page(`${BUTTON}<p id=c></p><script>setInterval(() => c.textContent = Date.now())</script>`),
    ],
  ])('%s', async (_kind, url) => {
    const ref = refOf(await go({ url: url() }), 'Go');
    expect(await agent.act({ action: 'click', ref })).toContain('+ Pressed');
  });
});

describe('tabs', () => {
  test('are opened, listed, selected and closed', async () => {
    await agent.open('<title>One</title><button>Mine</button>');
    const [first] = /t\d+/.exec(await tabs('list')) ?? [];
    const opened = await tabs('open', { url: agent.site.page('<title>Two</title><h1>Second</h1>') });
    expect(opened).toMatch(/^Opened tab t\d+\.\n[^]*# Second/);
    expect(await tabs('list')).toMatch(/"One" \S+\nt\d+ "Two" \S+ \(selected\)/);
    const ref = refOf(await agent.snapshot({ tab: first }), 'Mine');
    await expect(agent.act({ action: 'click', ref })).rejects.toThrow(`belongs to tab ${first}`);
    const [second] = /t\d+/.exec(opened) ?? [];
    expect(await tabs('select', { tab: first })).toContain('Mine');
    expect(await tabs('close', { tab: second })).not.toContain('Two');
    await expect(agent.snapshot({ tab: second })).rejects.toThrow(/^tab_gone/);
  });

  test.each([
    ['a link', (url: string) => `<a href="${url}" target=_blank>Open</a>`],
    ['a script', (url: string) => `<button onclick="window.open('${url}', '', 'width=300')">Open</button>`],
    [
      'a script on a timer',
      (url: string) => `<button onclick="setTimeout(() => window.open('${url}'), 100)">Open</button>`,
    ],
    [
      'a blank window that is sent on',
      (url: string) =>
        `<button onclick="const w = window.open(); setTimeout(() => w.location = '${url}', 150)">Open</button>`,
    ],
    [
      'a script that writes it',
      () =>
        `<button onclick="const d = window.open().document; d.write('<title>Receipt</title><h1>Paid</h1>'); d.close()">Open</button>`,
    ],
  ])('a popup from %s is reported, and does not become the default', async (_kind, markup) => {
    await agent.open(markup(agent.site.page('<title>Receipt</title><h1>Paid</h1>')));
    const reply = await agent.act({ action: 'click', text: 'Open' });
    expect(reply).toMatch(/! New tab t\d+ "Receipt"/);
    const tab = /New tab (t\d+)/.exec(reply)?.[1];
    expect(await agent.snapshot()).toContain('Open');
    expect(await agent.snapshot({ tab })).toContain('# Paid');
    await tabs('close', { tab });
  });

  test('a popup that closes itself ends its action well, and its opener is the default again', async () => {
    const popup = agent.site.page(
      `<button onclick="opener.document.body.append('Signed in');window.close()">Allow</button>`,
    );
    await agent.open(`<button onclick="window.open('${popup}')">Sign in</button>`);
    const tab = /New tab (t\d+)/.exec(await agent.act({ action: 'click', text: 'Sign in' }))?.[1];
    await tabs('select', { tab });
    expect(await agent.act({ action: 'click', text: 'Allow' })).toContain('has closed');
    expect(await agent.snapshot({ mode: 'diff' })).toContain('+ Signed in');
  });

  test('a page in an endless loop can be left', async () => {
    await agent.open(`<button onclick="fetch('/go').then(() => { fetch('/spinning'); for (;;); })">Spin</button>`);
    let release = () => {};
    agent.site.route('/go', (_request, response) => (release = () => void response.end()));
    await agent.act({ action: 'click', text: 'Spin' });
    release();
    await expect.poll(() => agent.site.hits).toContain('/spinning');
    expect(await agent.open('<h1>Fresh</h1>')).toContain('# Fresh');
  });

  test('a tab in an endless loop can be closed, and the next call gets a new one', async () => {
    await agent.open(`<button onclick="fetch('/looping'); for (;;);">Spin</button>`);
    const stuck = agent.act({ action: 'click', text: 'Spin' }).catch((error) => error.message);
    await expect.poll(() => agent.site.hits).toContain('/looping');
    await tabs('close');
    expect(await stuck).toMatch(/closed/);
    expect(await agent.open('<h1>Fresh</h1>')).toContain('# Fresh');
  });
});
