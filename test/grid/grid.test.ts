import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { pageText } from '../support/agent';
import { connectHttp } from '../support/mcpClient';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { startSite } from '../support/site';
import { startGrid } from './hub';

const GRID_TIMEOUT_SECONDS = 14;
const PAGES = 24;

let grid: Awaited<ReturnType<typeof startGrid>>;
let tiller: TestRuntime;
let site: Awaited<ReturnType<typeof startSite>>;
let agent: Awaited<ReturnType<typeof connectHttp>>;

const html = { 'content-type': 'text/html' };
const act = (...steps: object[]) => agent.call('browser_act', { steps });

beforeAll(async () => {
  [grid, site] = await Promise.all([startGrid(GRID_TIMEOUT_SECONDS), startSite()]);
  const allowedHosts = ['127.0.0.1', 'denied.localhost'];
  tiller = await startTestRuntime({
    gridUrl: `${grid.url}/wd/hub`,
    gridSpread: 2,
    allowedHosts,
    denyDomains: ['denied.localhost'],
  });
  agent = await connectHttp(tiller.origin, tiller.agentToken);
});
afterAll(async () => {
  await tiller?.close();
  await grid?.close();
  site?.close();
});

test('a session comes from the Grid, with the tools, and says so', async () => {
  await writeFile(join(tiller.root, 'note.txt'), 'Sent along');
  const file = site.route('/file.csv', (_request, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment' }).end('a,b'),
  );
  const url =
    site.page(`<label>File <input type="file" onchange="this.files[0].text().then((text) => out.append(text))"></label><p id="out"></p>
    <a href="${file}">Get</a><button onclick="this.append(confirm('Sure?'))">Ask</button>`);
  await agent.call('browser_navigate', { url });
  expect(await agent.call('browser_session', { action: 'info' })).toMatch(/on the Grid at 127.0.0.1:\d+, 1 tab/);
  expect(await grid.busyNodes()).toHaveLength(1);
  await act({ action: 'upload', text: 'File', value: 'note.txt' }, { action: 'wait', value: 'Sent along' });
  await act({ action: 'click', text: 'Get' });
  await expect
    .poll(() => agent.call('browser_inspect', { kind: 'downloads' }))
    .toContain("the browser's own download folder");
  expect(await agent.call('browser_fetch', { url: file })).toContain('a,b');
});

test("it outlasts the Grid's idle limit, with a dialog left open", async () => {
  await act({ action: 'click', text: 'Ask' });
  await new Promise((resolve) => setTimeout(resolve, (GRID_TIMEOUT_SECONDS + 3) * 1000));
  expect(await act({ action: 'dialog', value: 'accept' })).toContain('Asktrue');
});

test("the rules hold for each request, and keep pages from the Grid's own port", async () => {
  const lure = site.route('/lure', (_request, response) => response.end());
  const tries = [
    lure.replace('127.0.0.1', 'denied.localhost'),
    lure.replace('127.0.0.1', 'unlisted.localhost'),
    `${grid.url}/status`,
  ];
  const expression = `Promise.all(${JSON.stringify(tries)}.map((url) => fetch(url, { mode: 'no-cors' }).then(() => 1, () => 0))).then(String)`;
  expect(pageText(await agent.call('browser_evaluate', { expression }))).toContain('0,0,0');
  const hop = site.route('/hop', (_request, response) => response.writeHead(302, { location: tries[0] }).end());
  await expect(agent.call('browser_navigate', { url: hop })).rejects.toThrow(/^blocked_by_policy/);
  expect(site.hits).not.toContain('/lure');
});

test('it is released when its caller leaves', async () => {
  await agent.close();
  await expect.poll(grid.busyNodes).toEqual([]);
  agent = await connectHttp(tiller.origin, tiller.agentToken);
});

/** Pages that are answered only once `open` has been called, but for the first. */
function gatedPages(prefix: string) {
  const gate = { waiting: [] as (() => void)[], isOpen: false };
  const urls = Array.from({ length: PAGES }, (_, index) =>
    site.route(`/${prefix}/${index}`, (_request, response) => {
      const links = Array.from({ length: PAGES }, (_link, other) => `<a href="${other}">Berth ${other}</a>`).join(' ');
      const answer = () =>
        response
          .writeHead(200, html)
          .end(
            `<title>${index}</title><main><h1>Berth ${index}</h1><p>${`Tide table ${index}. `.repeat(30)}</p>${links}</main>`,
          );
      if (gate.isOpen || index === 0) answer();
      else gate.waiting.push(answer);
    }),
  );
  const letOneThrough = () => gate.waiting.shift()?.();
  const open = () => {
    gate.isOpen = true;
    while (gate.waiting.length > 0) letOneThrough();
  };
  return { urls, open, letOneThrough };
}

test('research spreads over the nodes, and releases them', async () => {
  const { urls, open } = gatedPages('research');
  const researching = agent.call('browser_research', { queries: ['tide table 3'], urls: urls.slice(1, 5) });
  await expect.poll(grid.busyNodes).toHaveLength(2);
  open();
  expect(await researching).toContain('Tide table 3');
  await expect.poll(grid.busyNodes).toEqual([]);
});

test('a crawl spreads over both nodes, and loses no page when one is killed in its midst', async () => {
  const { urls, open, letOneThrough } = gatedPages('crawl');
  const { id } = (await tiller.rest('POST', '/v1/crawl', { url: urls[0], waitMs: 0 })).body;
  await expect.poll(grid.busyNodes).not.toEqual([]);
  const [first] = await grid.busyNodes();
  await expect.poll(() => tiller.sessions.all.length).toBe(2);
  const isLoading = (session) => session.tabs.length > 0;
  await expect.poll(() => (letOneThrough(), tiller.sessions.all.every(isLoading)), { interval: 200 }).toBe(true);
  await grid.killNode(first);
  open();

  const job = tiller.crawls.get({ isOwner: true }, id);
  await job.ended;
  expect([job.state, job.errors]).toEqual(['completed', []]);
  expect(job.pages.map(({ url }) => url).sort()).toEqual(urls.toSorted());
  expect(tiller.logLines.join('\n')).toContain('browserExited');
  await expect.poll(async () => (await grid.busyNodes()).filter((port) => port !== first)).toEqual([]);
});

test('an address that is no Grid is named, whatever its password holds', async () => {
  const wrong = await startTestRuntime({ gridUrl: site.origin.replace('//', '//me:100%@') });
  onTestFinished(wrong.close);
  const { error } = (await wrong.rest('POST', '/v1/sessions', {})).body;
  expect(error).toMatchObject({
    code: 'launch_failed',
    message: expect.stringMatching(/gave no browser: HTTP 404. Check gridUrl/),
  });
});

test("a local Grid's port is closed to pages, even where its address leaves that out", async () => {
  const usual = await startTestRuntime({ gridUrl: 'https://localhost/wd/hub', allowPrivateNetwork: true });
  onTestFinished(usual.close);
  // The gate only decides, and connects to nothing.
  await expect(usual.gate.route({ host: '127.0.0.1', port: 443 })).rejects.toThrow("one of Tiller's own ports");
});
