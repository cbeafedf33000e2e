import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { freePathFor } from '../../src/browser/inspect/fileNames';
import { pageText, useAgent } from '../support/agent';

const agent = useAgent();
const network = (more = {}) => agent.call('browser_inspect', { kind: 'network', ...more });
const run = (expression: string) => agent.call('browser_evaluate', { expression });
const serve = (path: string, status: number, headers: Record<string, string | string[]>, body: string | Buffer = '') =>
  agent.site.route(path, (request, response) =>
    request.resume().on('end', () => response.writeHead(status, headers).end(body)),
  );
const detail = async (find: string, more = {}) => {
  const id = Number(/^\d+/.exec(pageText(await network({ find })))?.[0]);
  return agent.call('browser_inspect', { kind: 'request', id, ...more });
};
const leaveSite = () => agent.call('browser_navigate', { url: agent.site.crossSite(agent.site.page('Elsewhere')) });
const openTab = () => agent.runtime.sessions.all[0].tabs[0];

/** Gives a wait for the copy of a blob, which is made in the background. Asking for the body would make the copy. */
function watchCopies() {
  const sent = vi.spyOn(openTab().network.bodies, 'sent');
  onTestFinished(() => sent.mockRestore());
  return async (path: string) => {
    const call = () => sent.mock.calls.findIndex(([request]) => request.url.endsWith(path));
    await expect.poll(call).not.toBe(-1);
    await sent.mock.results[call()].value;
  };
}

test('lists requests, by every filter', async () => {
  serve('/api/items', 200, {}, '[]');
  serve('/api/order', 422, {}, 'no');
  agent.site.route('/api/drop', (request) => request.socket.destroy());
  agent.site.route('/api/slow', () => {});
  await agent.open('<link rel="icon" href="data:,">Page<img src="/api/logo.png">');
  await run(`for (const [path, method] of [['items', 'GET'], ['order', 'POST'], ['drop', 'GET']])
    await fetch('/api/' + path, { method }).then((reply) => reply.text(), () => {}); void fetch('/api/slow')`);
  const names = async (filter: object) =>
    [...(await network(filter)).matchAll(/\/api\/(\w+)/g)].map((match) => match[1]);
  await expect.poll(() => names({ status: 'pending' })).toEqual(['slow']);
  expect(await network()).toMatch(/\d POST \/api\/order 422 \(fetch, 2 B, \d+ ms\)/);
  expect(await names({ method: 'post' })).toEqual(['order']);
  expect(await names({ status: 404 })).toEqual(['logo']);
  expect(await names({ status: '4xx' })).toEqual(['logo', 'order']);
  expect(await names({ status: 'failed', type: 'xhr' })).toEqual(['order', 'drop']);
  expect(await names({ type: 'image' })).toEqual(['logo']);
  expect(await names({ find: 'ITEMS' })).toEqual(['items']);
  await expect(network({ status: 'bad' })).rejects.toThrow('such as 404');
  await expect(network({ type: 'pictures' })).rejects.toThrow('type is one of');
});

test('gives each hop of a redirect the headers that really crossed the network', async () => {
  serve('/hop1', 302, { location: '/hop2', 'set-cookie': ['sid=1; HttpOnly', 'bad=1; Domain=example.com'] });
  serve('/hop2', 200, { 'x-hop': 'two' }, 'arrived');
  await agent.open('Page<script>function load() { fetch("/hop1").then((reply) => reply.text()) } load()</script>');
  await expect
    .poll(() => detail('/hop2'))
    .toMatch(/Redirected from \d+[^]*Cookie: sid=\[redacted\][^]*x-hop: two[^]*arrived/);
  const first = await detail('/hop1');
  expect(first).toMatch(
    /302 .*redirected to \d+[^]*at load \/page[^]*set-cookie: sid=\[redacted\]; HttpOnly\nset-cookie: bad=/,
  );
  expect(first).toContain('Cookies refused: bad (InvalidDomain)');
  expect(first).not.toMatch(/^Cookie: |arrived/m);
});

test('keeps both bodies past a cross-site navigation, from pages, frames and workers', async () => {
  for (const name of ['page', 'unread', 'blob', 'frame', 'worker']) {
    serve(`/from-${name}`, 200, { 'cache-control': 'no-store' }, `reply to ${name}`);
  }
  const post = (name: string, body = `'sent by ${name}'`) =>
    `fetch('/from-${name}', { method: 'POST', body: ${body} })`;
  const read = '.then((reply) => reply.text())';
  serve('/poster.js', 200, { 'content-type': 'text/javascript' }, post('worker') + read);
  const frame = agent.site.crossSite(agent.site.page(`<script>${post('frame')}${read}</script>`));
  await agent.open('Start');
  const whenCopied = watchCopies();
  await agent.open(`<iframe src="${frame}"></iframe><script>new Worker('/poster.js'); ${post('page')}${read};
    ${post('unread')}; ${post('blob', "new Blob(['sent by blob'])")}${read}</script>`);
  await expect.poll(() => network({ find: '/from-unread' })).toContain(' 200 ');
  for (const name of ['page', 'blob', 'frame', 'worker']) {
    await expect.poll(() => network({ find: `/from-${name}` })).toMatch(/ 200 .* ms/);
  }
  await whenCopied('/from-blob');
  // The frame answers in order, so this comes after the copy of its body.
  await detail('/from-frame');
  await leaveSite();
  for (const name of ['page', 'unread', 'blob', 'frame', 'worker']) {
    expect(await detail(`/from-${name}`)).toMatch(new RegExp(`\nsent by ${name}\n[^]*\nreply to ${name}\n`));
  }
});

test('keeps a blob whose headers are reported only after its request has ended', async () => {
  serve('/late-headers', 200, {}, 'done');
  await agent.open('Page');
  const whenCopied = watchCopies();
  const { cdp } = openTab();
  const dispatch = cdp.dispatch.bind(cdp);
  const held = [];
  const holding = vi.spyOn(cdp, 'dispatch').mockImplementation((event) => {
    if (event.method === 'Network.requestWillBeSentExtraInfo') held.push(event);
    else dispatch(event);
  });
  onTestFinished(() => holding.mockRestore());
  await run(`await (await fetch('/late-headers', { method: 'POST', body: new Blob(['a late blob']) })).text()`);
  await expect.poll(() => network({ find: '/late-headers' })).toMatch(/ 200 .* ms/);
  holding.mockRestore();
  held.forEach(dispatch);
  await whenCopied('/late-headers');
  await leaveSite();
  expect(await detail('/late-headers')).toContain('\na late blob\n');
});

test('decodes text, says binary as such, pages a long body, and says when one was too large', async () => {
  serve('/b/latin', 200, { 'content-type': 'text/plain; charset=iso-8859-1' }, Buffer.from('café', 'latin1'));
  serve('/b/zipped', 200, { 'content-type': 'application/json', 'content-encoding': 'gzip' }, gzipSync('{"a":"é"}'));
  serve('/b/bytes', 200, { 'content-type': 'application/octet-stream' }, Buffer.from([0, 255, 1]));
  serve('/b/long', 200, { 'content-type': 'text/plain' }, `${'word '.repeat(3000)}THE END`);
  serve('/b/huge', 200, { 'content-type': 'text/plain', 'cache-control': 'no-store' }, 'x'.repeat(12_000_000));
  await agent.open('Bodies');
  await run(
    `for (const name of ['latin', 'zipped', 'bytes', 'long', 'huge']) await (await fetch('/b/' + name)).arrayBuffer()`,
  );
  expect(await detail('/b/latin')).toContain('\ncafé\n');
  expect(await detail('/b/zipped')).toContain('{"a":"é"}');
  expect(await detail('/b/bytes')).toContain('(binary body, 3 bytes)');
  const cursor = /cursor "(.+)"/.exec(await detail('/b/long'))?.[1];
  expect(await agent.call('browser_inspect', { kind: 'request', cursor })).toContain('THE END');
  await expect.poll(() => detail('/b/huge')).toContain('the body was not kept');
});

test('shows the reply that CORS hid, and the reason for a refusal by policy', async () => {
  const hidden = agent.site.crossSite(serve('/hidden', 403, { 'x-why': 'no entry' }));
  await agent.open('Refusals');
  await run(`for (const url of ['${hidden}', '${agent.runtime.origin}/health']) await fetch(url).catch(() => {})`);
  await expect
    .poll(() => detail('/hidden'))
    .toMatch(/failed: CORS: MissingAllowOriginHeader[^]*# Response 403\n[^]*x-why: no entry/);
  expect(await network({ find: '/health' })).toMatch(/refused by policy: .*Tiller/);
});

test('lists a WebSocket with its latest messages, and an event stream with its events', async () => {
  const server = new WebSocketServer({ port: 0, host: '127.0.0.1' });
  onTestFinished(() => server.close());
  await once(server, 'listening');
  server.on('connection', (socket) =>
    socket.on('message', (data) => String(data) === 'm250' && socket.send(Buffer.alloc(3))),
  );
  agent.site.route('/events', (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('event: price\ndata: 42\n\n'),
  );
  await agent.open(`Page<script>new EventSource('/events'); const socket = new WebSocket('ws://127.0.0.1:${(server.address() as AddressInfo).port}/live');
    socket.onopen = () => { for (let n = 1; n <= 250; n++) socket.send('m' + n) }</script>`);
  await expect.poll(() => network({ type: 'websocket' })).toContain('/live 101 (websocket, 251 messages)');
  expect(await detail('/live')).toMatch(
    /Sec-WebSocket-Key[^]*oldest 51 messages were dropped[^]*sent: m250\nreceived: \(binary, 3 bytes\)/,
  );
  await expect.poll(() => detail('/events')).toContain('received: price: 42');
  await leaveSite();
});

test("keeps downloads under their own names, in the session's folder", async () => {
  const file = (path: string, name: string) =>
    serve(path, 200, { 'content-disposition': `attachment; filename="${name}"` }, path);
  await agent.open(`<a href="${file('/one', 'report.csv')}">One</a> <a href="${file('/two', 'report.csv')}">Two</a>
    <a href="${file('/three', '../../up.txt')}">Three</a> <a download="résumé.txt" href="data:,cv">Four</a>`);
  const paths = async () =>
    [...(await agent.call('browser_inspect', { kind: 'downloads' })).matchAll(/bytes at (.+)/g)].map(
      (match) => match[1],
    );
  for (const [index, text] of ['One', 'Two', 'Three', 'Four'].entries()) {
    await agent.act({ action: 'click', text });
    await expect.poll(paths).toHaveLength(index + 1);
  }
  const saved = await paths();
  expect(saved.map((path) => basename(path))).toEqual([
    'report.csv',
    'report (2).csv',
    expect.stringMatching(/^[^.].*up\.txt$/),
    'résumé.txt',
  ]);
  expect(await Promise.all(saved.map((path) => readFile(path, 'utf8')))).toEqual(['/one', '/two', '/three', 'cv']);
  for (const path of saved) {
    expect(path).toMatch(new RegExp(`^${agent.runtime.dataDir}/sessions/[^/]+/files/downloads/[^/]+$`));
  }
  expect(await readdir(agent.runtime.root)).toEqual([]);
});

test('stops a download that is larger than a session may hold', async () => {
  const headers = { 'content-disposition': 'attachment; filename=disk.iso', 'content-length': 5 * 1024 ** 3 };
  const url = agent.site.route('/disk', (_request, response) =>
    response.writeHead(200, headers).write(Buffer.alloc(5000)),
  );
  await agent.call('browser_navigate', { url });
  await expect
    .poll(() => agent.call('browser_inspect', { kind: 'downloads', find: 'disk' }))
    .toContain('stopped, since a session may download 4 GiB');
});

test.each([
  ['..\\..\\a:b.txt', '_.._a_b.txt'],
  ['NUL.txt', '_NUL.txt'],
  ['...', 'download'],
  ['photo\u202egnp.exe', 'photo_gnp.exe'],
  [`${'長'.repeat(300)}.tar.gz`, `${'長'.repeat(55)}.tar.gz`],
])('makes the name %j safe', (suggested, name) =>
  expect(basename(freePathFor(agent.runtime.root, suggested))).toBe(name),
);
