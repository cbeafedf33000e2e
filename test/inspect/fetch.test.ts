import { text } from 'node:stream/consumers';
import { beforeAll, expect, test } from 'vitest';
import { pageText, useAgent } from '../support/agent';
import { withOptions } from '../support/withOptions';

// The site's echo has to show which credentials were sent.
const agent = useAgent({ redact: false });
const send = (input: object) => agent.call('browser_fetch', { ...input });
const echoed = async (input: object) => JSON.parse(pageText(await send(input)).split('\n\n')[1]);
const idOf = async (find: string) => {
  const list = () => agent.call('browser_inspect', { kind: 'network', find });
  await expect.poll(list).toMatch(/ ms\)/);
  return Number(/^\d+/.exec(pageText(await list()))?.[0]);
};
const redirect = (path: string, status: number, location: string) =>
  agent.site.route(path, (_request, response) => response.writeHead(status, { location }).end());
let echo: string;

beforeAll(async () => {
  echo = agent.site.route('/echo', async (request, response) => {
    const seen = { method: request.method, url: request.url, body: await text(request), ...request.headers };
    response
      .writeHead(200, { 'content-type': 'application/json', 'access-control-allow-origin': '*' })
      .end(JSON.stringify(seen));
  });
  for (const [origin, who] of [
    [agent.site.otherOrigin, 'other'],
    [agent.site.origin, 'own'],
  ]) {
    agent.site.route('/login', (_request, response) =>
      response.writeHead(200, { 'set-cookie': `sid=${who}; HttpOnly; SameSite=Strict` }).end('In'),
    );
    await agent.call('browser_navigate', { url: `${origin}/login` });
  }
});

test('sends HttpOnly and SameSite cookies, whatever the CSP, fetch and service worker of the page', async () => {
  agent.site.route('/own/sw.js', (_request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/javascript' })
      .end(
        'onactivate = () => clients.claim(); onfetch = (event) => void (event.request.url.includes("echo") && event.respondWith(new Response("fake")))',
      ),
  );
  const url = agent.site.route('/own/', (_request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': "connect-src 'none'" })
      .end(`Page<script>navigator.serviceWorker.register('sw.js'); fetch = XMLHttpRequest = null</script>`),
  );
  await agent.call('browser_navigate', { url });
  await agent.call('browser_evaluate', { expression: 'void (await navigator.serviceWorker.ready)' });
  expect(await echoed({ url: '/echo' })).toMatchObject({ method: 'GET', cookie: 'sid=own', referer: url });
  expect(await agent.call('browser_page', { action: 'list' })).not.toContain('t2');
});

test('gives another origin its own cookies, and reads its reply without CORS', async () => {
  expect(await echoed({ url: agent.site.crossSite(echo) })).toMatchObject({ cookie: 'sid=other' });
  expect(await send({ url: agent.site.crossSite(agent.site.page('Private')) })).toContain('Private');
});

test.each([
  [{ body: '{"a":"é"}' }, { method: 'POST', body: '{"a":"é"}', 'content-type': 'application/json' }],
  [
    { body: 'a=1&b=2', method: 'patch' },
    { method: 'PATCH', 'content-type': 'application/x-www-form-urlencoded' },
  ],
  [
    { method: 'PROPFIND', body: '<a/>', headers: ['content-type: text/xml', 'Depth: 1'] },
    { method: 'PROPFIND', 'content-type': 'text/xml', depth: '1' },
  ],
  [
    { method: 'DELETE', headers: { Authorization: 'Bearer a:b', 'User-Agent': 'mine' } },
    { authorization: 'Bearer a:b', 'user-agent': 'mine' },
  ],
])('sends %j', async (input, seen) => expect(await echoed({ url: echo, ...input })).toMatchObject(seen));

test('replays a captured request with changes, and keeps its secrets from another origin', async () => {
  await agent.open(`Page<script>fetch('/echo?first', { method: 'PUT', body: '{"n":1}', headers: { 'x-csrf': 'k', 'x-old': '1', 'content-type': 'application/vnd+json' } })
    .then((reply) => reply.text())</script>`);
  const id = await idOf('?first');
  await agent.open('Later');
  expect(await echoed({ id })).toMatchObject({
    method: 'PUT',
    url: '/echo?first',
    body: '{"n":1}',
    'x-csrf': 'k',
    cookie: 'sid=own',
  });
  const changed = await echoed({ id, url: '?second', body: '{"n":22}', headers: ['X-Old:'] });
  expect(changed).toMatchObject({
    url: '/echo?second',
    body: '{"n":22}',
    'x-csrf': 'k',
    'content-type': 'application/vnd+json',
  });
  expect(changed).not.toHaveProperty('x-old');
  expect(await echoed({ id, url: agent.site.crossSite(echo) })).not.toHaveProperty('x-csrf');
});

test('replays a cross-origin request with its Origin, and form data byte for byte', async () => {
  await agent.open(`Page<script>const form = new FormData(); form.set('note', 'é'); form.set('file', new Blob(['inside']), 'a.txt');
    fetch('${agent.site.crossSite(echo)}?form', { method: 'POST', body: form }).then((reply) => reply.text())</script>`);
  const seen = await echoed({ id: await idOf('?form') });
  expect(seen.origin).toBe(agent.site.origin);
  expect(seen.body).toMatch(/é[^]*inside/);
  expect(seen.body).toContain(seen['content-type'].split('boundary=')[1]);
});

test('follows a redirect within the origin, and stops at one that leaves it', async () => {
  const reply = await send({ url: redirect('/see', 303, '/echo?after'), body: '{}', headers: ['x-key: 1'] });
  expect(reply).toMatch(/Redirected to .*\/echo\?after[^]*"method":"GET".*"x-key":"1"/);
  expect(reply).not.toContain('"content-type"');
  const away = await send({ url: redirect('/away', 307, `${agent.site.otherOrigin}/victim`), body: '{}' });
  expect(away).toMatch(/^HTTP 307[^]*not followed[^]*location: http:\/\/localhost/);
  expect(agent.site.hits).not.toContain('/victim');
});

test("stores the reply's cookies, logs the request, and does not blame the page for its failure", async () => {
  await agent.open('<link rel="icon" href="data:,">Page');
  agent.site.route('/deny', (_request, response) =>
    response.writeHead(422, { 'set-cookie': 'tries=1' }).end('No postcode'),
  );
  const reply = await send({ url: '/deny' });
  expect(reply).toMatch(/^HTTP 422[^]*No postcode/);
  const id = Number(/request (\d+)/.exec(reply)?.[1]);
  expect(await agent.call('browser_inspect', { kind: 'request', id })).toMatch(/set-cookie: tries=1[^]*No postcode/);
  expect((await echoed({ url: echo })).cookie).toContain('tries=1');
  expect(await agent.snapshot()).not.toContain('Request failed');
});

test('says binary and empty as such, pages long text, and refuses a huge reply', async () => {
  const serve = (path: string, body: Buffer | string) =>
    agent.site.route(path, (_request, response) => response.end(body));
  expect(await send({ url: serve('/bytes', Buffer.from([0, 200])) })).toContain('(binary body, 2 bytes)');
  expect(await send({ url: echo, method: 'HEAD' })).toContain('(empty body)');
  const cursor = /cursor "(.+)"/.exec(await send({ url: serve('/long', `${'word '.repeat(3000)}THE END`) }))?.[1];
  expect(await send({ cursor })).toContain('THE END');
  await expect(send({ url: serve('/huge', Buffer.alloc(11_000_000)) })).rejects.toThrow(/^too_large/);
});

test('names the cause of a failure', async () => {
  await expect(send({ url: agent.site.route('/drop', (request) => request.socket.destroy()) })).rejects.toThrow(
    /^network_error.*ERR_/,
  );
  await expect(send({ url: `${agent.runtime.origin}/health` })).rejects.toThrow(/^blocked_by_policy/);
  withOptions(agent.runtime, { navigationTimeoutMs: 500 });
  await expect(send({ url: agent.site.route('/never', () => {}) })).rejects.toThrow(/^timeout/);
});

test.each([
  [{}, 'Give a url'],
  [{ url: 'file:///notes.txt' }, 'blocked_by_policy'],
  [{ url: '/echo', method: 'GET', body: 'a' }, 'GET takes no body'],
  [{ url: '/echo', headers: ['A: b\r\nC: d'] }, 'headers[0] is not a header'],
  [{ url: '/echo', headers: ['Cookie: a=b'] }, 'browser_storage'],
  [{ id: 99_999 }, 'There is no request'],
])('refuses %j', (input, message) => expect(send(input)).rejects.toThrow(message));
