import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { startSite } from '../support/site';
import { openApiClient } from './openApiClient';

let tiller: TestRuntime;
let site: Awaited<ReturnType<typeof startSite>>;
let api: Awaited<ReturnType<typeof openApiClient>>;
let url: string;

const quick = async (action: string, input: object = {}) =>
  (await api.send('POST', `/v1/${action}`, { url, ...input })).body;
const browsersOf = ({ dataDir }: TestRuntime) => readdir(join(dataDir, 'sessions'));
const fetchFile = (action: string, input: object) =>
  fetch(`${tiller.origin}/v1/${action}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${tiller.agentToken}` },
    body: JSON.stringify({ url, ...input }),
  });

beforeAll(async () => {
  [tiller, site] = await Promise.all([startTestRuntime({ maxChars: 200, maxSessions: 2 }), startSite()]);
  api = await openApiClient(tiller);
  url = site.page(`<title>Tides</title><body style="margin: 0; height: 2000px; background: red"><h1>Tides</h1>
    <p id="sum"></p><p>${'The sea comes and goes. '.repeat(20)}<a href="/moon">Moon</a></p><p hidden>Unseen</p>
    <input type="checkbox" checked aria-label="Spring"><input type="password" aria-label="Key" id="key">
    <iframe src="${site.crossSite(site.page('<button>In a frame</button>'))}"></iframe>
    <script>sum.textContent = 'Sum ' + (40 + 2); key.value = 's3' + 'cret'; alert('Hello')</script>`);
});
afterAll(async () => {
  site.close();
  await tiller.close();
});

test('markdown is the whole rendered page, from an address with no scheme', async () => {
  const reply = await quick('markdown', { url: url.replace('http://127.0.0.1', 'localhost') });
  expect(reply).toMatchObject({ url: site.crossSite(url), title: 'Tides', status: 200, untrustedContent: true });
  expect(reply.markdown).toMatch(/^# Tides\n\nSum 42[^]*\[Moon\]\(http:\/\/localhost:\d+\/moon\)/);
});

test('snapshot, content and links', async () => {
  expect((await quick('snapshot')).snapshot).toMatch(/^# Tides[^]*checkbox "Spring" \[e\d\] checked[^]*"In a frame"/);
  expect((await quick('content')).html).toMatch(/^<!DOCTYPE html><html>[^]*Sum 42<\/p>[^]*Unseen/);
  expect((await quick('links')).links).toEqual([{ text: 'Moon', url: `${site.origin}/moon` }]);
});

test('the accessibility tree goes through frames, and holds no password', async () => {
  const { tree } = await quick('accessibility-tree');
  type Node = { children?: Node[] };
  const nodesOf = (node: Node): Node[] => [node, ...(node.children ?? []).flatMap(nodesOf)];
  expect(tree).toMatchObject({ role: 'RootWebArea', name: 'Tides' });
  const like = (node: object) => expect.objectContaining(node);
  expect(nodesOf(tree)).toEqual(
    expect.arrayContaining([
      like({ role: 'heading', name: 'Tides', properties: { level: 1 } }),
      like({ role: 'checkbox', name: 'Spring', properties: like({ checked: 'true' }) }),
      like({ role: 'button', name: 'In a frame' }),
    ]),
  );
  expect(JSON.stringify(tree)).not.toMatch(/s3cret|Unseen/);
});

test('a screenshot and a PDF come as files, or as JSON on request', async () => {
  const picture = await fetchFile('screenshot', { fullPage: true, device: '', viewport: '400x300' });
  expect(picture.headers.get('content-type')).toBe('image/png');
  const { width, height, data } = PNG.sync.read(Buffer.from(await picture.arrayBuffer()));
  expect([width, height >= 2000, ...data.subarray(-4)]).toEqual([400, true, 255, 0, 0, 255]);
  expect(await quick('screenshot', { format: 'jpeg' })).toMatchObject({ mimeType: 'image/jpeg' });

  const pdf = Buffer.from((await quick('pdf')).base64, 'base64');
  const saved = site.route('/saved', (_request, response) => {
    response.writeHead(200, { 'content-disposition': 'attachment; filename=tides.pdf' }).end(pdf);
  });
  expect(await quick('markdown', { url: saved })).toMatchObject({
    url: saved,
    markdown: expect.stringContaining('Sum 42'),
  });
  expect(api.unused(/^\/v1\/(markdown|snapshot|content|access|links|screenshot|pdf)/)).toEqual([]);
});

test('nothing passes from one action to the next', async () => {
  const script = `<p id="out"></p><script src="/cached.js"></script><script type="module">
    const found = [document.cookie, localStorage.seen, sessionStorage.seen, name, history.length, ...await caches.keys(),
      ...(await indexedDB.databases()).map(({ name }) => name)];
    document.cookie = localStorage.seen = sessionStorage.seen = window.name = 'seen';
    await caches.open('seen');
    await new Promise((done) => (indexedDB.open('seen').onsuccess = done));
    out.textContent = 'Found: ' + found.filter(Boolean);
  </script>`;
  site.route('/cached.js', (_request, response) => response.writeHead(200, { 'cache-control': 'max-age=999' }).end());
  const input = { url: site.page(script), waitFor: 'Found' };
  for (let round = 0; round < 2; round++) {
    await expect.poll(() => tiller.sessions.all).toEqual([]);
    expect((await quick('markdown', input)).markdown).toBe('Found: 2');
  }
  expect(site.hits.filter((path) => path === '/cached.js')).toHaveLength(2);
});

test('one browser is kept ready, out of sight, and the next action takes that one', async () => {
  const used: string[] = [];
  onTestFinished(
    tiller.sessions.onOpen.on(() => used.push(...tiller.sessions.all.map(({ browser }) => browser.filesDir))),
  );
  await quick('links');
  const unused = async () => (await browsersOf(tiller)).filter((folder) => !used[0].includes(folder));
  await expect.poll(async () => (await browsersOf(tiller)).some((folder) => used[0].includes(folder))).toBe(false);
  await expect.poll(unused).toHaveLength(1);
  const [ready] = await unused();
  expect((await tiller.rest('GET', '/v1/sessions', undefined, tiller.ownerToken)).body.sessions).toEqual([]);
  await quick('links');
  expect(used[1]).toContain(ready);
});

test('more actions than sessions wait their turn, and each gets its own page', async () => {
  const words = ['Ebb', 'Flood', 'Neap', 'Slack'];
  const replies = await Promise.all(words.map((word) => quick('markdown', { url: site.page(word) })));
  expect(replies.map(({ markdown }) => markdown)).toEqual(words);
});

test.each([
  ['an error page', () => `${site.origin}/missing`, 502, 'navigation_failed'],
  ["Tiller's own port", () => tiller.origin, 403, 'blocked_by_policy'],
  ['a download', () => site.page('x', { 'content-disposition': 'attachment' }), 422, 'unsupported'],
  ['no address', () => 'two words', 400, 'invalid_input'],
])('%s has its status, and leaves no session', async (_what, address, status, code) => {
  const reply = await api.send('POST', '/v1/markdown', { url: address() });
  expect(reply).toMatchObject({ status, body: { error: { code } } });
  await expect.poll(() => tiller.sessions.all).toEqual([]);
});

test('a bot check is not passed off as the page', async () => {
  const wall = site.page('<title>Just a moment...</title><h1>Verify you are human</h1><div id="challenge-form"></div>');
  expect((await quick('markdown', { url: wall })).remarks.join()).toContain('may not be the content');
});

test('a client that leaves ends its session', async () => {
  const leaving = new AbortController();
  const hanging = site.route('/hanging', () => leaving.abort());
  const headers = { authorization: `Bearer ${tiller.agentToken}` };
  const request = { method: 'POST', headers, body: JSON.stringify({ url: hanging }), signal: leaving.signal };
  await expect(fetch(`${tiller.origin}/v1/pdf`, request)).rejects.toThrow('abort');
  await expect.poll(() => tiller.sessions.all).toEqual([]);
});

test('with spareBrowser off no browser stays, and metrics are off by default', async () => {
  const frugal = await startTestRuntime({ spareBrowser: false });
  onTestFinished(frugal.close);
  expect((await frugal.rest('POST', '/v1/links', { url })).status).toBe(200);
  await expect.poll(() => browsersOf(frugal)).toEqual([]);
  expect((await frugal.rest('GET', '/metrics', undefined, frugal.ownerToken)).status).toBe(404);
});

test('closing the runtime ends the spare browser too', async () => {
  await expect.poll(() => browsersOf(tiller)).toHaveLength(1);
  await tiller.sessions.close();
  expect(await browsersOf(tiller)).toEqual([]);
});
