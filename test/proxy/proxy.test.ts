import { execFile } from 'node:child_process';
import { createHash, randomBytes, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFile, stat, writeFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { By } from 'selenium-webdriver';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { makeCertificate } from '../../src/secrets/certificateBundle';
import { issueToken } from '../../src/store/issuedTokens';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { startSite } from '../support/site';
import { runTiller } from '../support/tillerProcess';
import { launchViewer, liveView } from '../support/viewer';
import { connectDriver, hubOf } from '../webdriver/connect';

const BYTES = randomBytes(300_000);
const SCRIPTED = `<p id="p">Raw</p><script>p.textContent = 'Rende' + 'red é'</script>`;

let tiller: TestRuntime;
let site: Awaited<ReturnType<typeof startSite>>;
let trusted: Awaited<ReturnType<typeof makeCertificate>>;
let echo: string;

/** The last response that a real curl gets through the proxy. */
async function curl(url: string, ...flags: string[]) {
  const head = join(tiller.folder, `head-${randomBytes(6).toString('hex')}`);
  const proxy = ['-q', '-sS', '--noproxy', '', '-x', tiller.origin, '-U', `anyone:${tiller.agentToken}`, '-D', head];
  const { stdout: body } = await promisify(execFile)('curl', [...proxy, ...flags, url], { encoding: 'buffer' });
  const [first, ...lines] = (await readFile(head, 'utf8')).trim().split('\r\n\r\n').at(-1)!.split('\r\n');
  const headers = new Headers(lines.map((line) => /^(.*?): ?(.*)$/.exec(line)!.slice(1) as [string, string]));
  return {
    status: Number(first.split(' ')[1]),
    headers,
    body,
    text: body.toString(),
    tab: headers.get('x-tiller-tab-id')!,
  };
}
const received = async (...flags: string[]) => JSON.parse((await curl(echo, ...flags)).text);
const at = (host: string, url: string) => url.replace('127.0.0.1', host);

beforeAll(async () => {
  [site, trusted] = await Promise.all([startSite(), makeCertificate({ name: 'Site', host: 'localhost', days: 1 })]);
  const key = new X509Certificate(trusted.cert).publicKey.export({ type: 'spki', format: 'der' });
  tiller = await startTestRuntime({
    ...{ proxy: true, allowPrivateNetwork: true, denyDomains: ['denied.localhost'] },
    proxyHeaders: ['seeded.localhost X-Team: blue'],
    proxyCookies: ['seeded.localhost theme=dark'],
    chromiumArgs: [`--ignore-certificate-errors-spki-list=${createHash('sha256').update(key).digest('base64')}`],
  });
  echo = site.route('/echo', async (request, response) => {
    const { method, headers } = request;
    const body = (await buffer(request)).toString('base64');
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ method, headers, body }));
  });
});
afterAll(async () => {
  await tiller.close();
  site.close();
});

test('GET gives the page as a tab renders it, and each mode what it names', async () => {
  const url = site.page(`${SCRIPTED}<p>4242 4242 4242 4242`);
  const page = await curl(url);
  expect(page.text).toMatch(/^<!DOCTYPE html>.*Rendered é.*4242 4242 4242 4242/s);
  expect([page.status, page.headers.get('x-tiller-final-url')]).toEqual([200, url]);
  expect(tiller.sessions.all[0].tabs.map((tab) => tab.url)).toEqual([url]);
  const plain = site.page(SCRIPTED);
  for (const mode of ['raw', 'Fetch']) {
    expect((await curl(plain, '-H', `X-Tiller-Mode: ${mode}`)).text).toBe(`<!doctype html>${SCRIPTED}`);
  }
  expect((await curl(echo, '-H', 'X-Tiller-Mode: rendered')).text).toContain('<pre');
  const head = await curl(url, '-I', '-o', '/dev/null');
  expect([head.status, head.headers.get('content-length')]).toEqual([200, String(page.body.length)]);
});

test.each([
  ['a picture', 200, { 'content-type': 'image/png' }, BYTES],
  ['a download', 200, { 'content-type': 'text/html', 'content-disposition': 'attachment; filename="å.html"' }, BYTES],
  ['a PDF', 200, { 'content-type': 'application/pdf' }, BYTES],
  ['a compressed file', 200, { 'content-type': 'application/zip', 'content-encoding': 'gzip' }, BYTES],
  ['no content', 204, {}, Buffer.alloc(0)],
  ['a redirect to an app', 302, { location: 'app://done' }, Buffer.alloc(0)],
  ['an empty error', 500, { 'content-type': 'text/html' }, Buffer.alloc(0)],
  ['a challenge', 401, { 'www-authenticate': 'Basic realm="Site"' }, Buffer.from('Who?')],
  ['a refusal', 429, { 'content-type': 'application/json', 'retry-after': '7' }, Buffer.from('{"a":1}')],
])('%s comes through as it is, by GET and by POST', async (name, status, headers, bytes) => {
  const url = site.route(`/${encodeURIComponent(name)}`, (_request, response) => {
    response.writeHead(status, headers).end('content-encoding' in headers ? gzipSync(bytes) : bytes);
  });
  for (const flags of [[], ['-d', 'a=1']]) {
    const reply = await curl(url, ...flags);
    expect([reply.status, reply.body.equals(bytes)], reply.text.slice(0, 200)).toEqual([status, true]);
    for (const kept of ['content-type', 'location', 'retry-after', 'www-authenticate']) {
      if (kept in headers) expect(reply.headers.get(kept)).toBe(headers[kept]);
    }
  }
});

test("an error page is rendered, redirects are followed, and a client's headers stay with the site that it named", async () => {
  const missing = site.route('/gone', (_request, response) =>
    response.writeHead(404, { 'content-type': 'text/html; charset=utf-8' }).end(SCRIPTED),
  );
  expect(await curl(missing)).toMatchObject({ status: 404, text: expect.stringContaining('Rendered é') });
  const away = site.route('/away', (_request, response) =>
    response.writeHead(302, { location: site.crossSite(echo) }).end(),
  );
  const followed = await curl(away, '-u', 'me:secret');
  expect(followed.headers.get('x-tiller-final-url')).toBe(site.crossSite(echo));
  expect(JSON.parse(followed.text).headers.authorization).toBeUndefined();
  const posted = await curl(away, '-d', 'a=1');
  expect([posted.status, posted.headers.get('location')]).toEqual([302, site.crossSite(echo)]);
  const next = site.page('<p>Arrived');
  const moved = await curl(site.page(`<script>location.replace('${next}')</script>`));
  expect([moved.headers.get('x-tiller-final-url'), moved.text]).toEqual([next, expect.stringContaining('Arrived')]);
});

test("the site gets the client's method, body and headers, and nothing of the proxy's", async () => {
  const file = join(tiller.folder, 'upload');
  await writeFile(file, BYTES);
  const { tab } = await curl(echo);
  const flags = [
    '-H',
    'X-Own: 1',
    '-u',
    'me:secret',
    '-H',
    'X-Tiller-Wait: load',
    '-H',
    `X-Tiller-Tab-ID: ${tab}`,
    '-b',
    `tiller_tab=${tab}; own=1`,
  ];
  const put = await received(...flags, '-X', 'PUT', '-H', 'Content-Type: a/b', '--data-binary', `@${file}`);
  expect(put).toMatchObject({ method: 'PUT', body: BYTES.toString('base64'), headers: { 'content-type': 'a/b' } });
  for (const { headers } of [put, await received(...flags)]) {
    expect(headers).toMatchObject({ 'x-own': '1', cookie: 'own=1', authorization: `Basic ${btoa('me:secret')}` });
    expect(JSON.stringify(headers)).not.toMatch(/tiller|proxy|curl/i);
  }
});

test("the session keeps a login, and a client's cookie jar does not undo what the page has changed", async () => {
  const jar = ['-b', join(tiller.folder, 'jar'), '-c', join(tiller.folder, 'jar')];
  const rotate = site.page(`<script>document.cookie = 'sid=second'</script>`);
  const login = site.route('/login', (_request, response) =>
    response.writeHead(303, { location: '/echo', 'set-cookie': 'sid=first' }).end(),
  );
  const cookieAt = async (url: string, ...flags: string[]) =>
    JSON.parse((await curl(at('jar.localhost', url), ...flags)).text).headers.cookie;
  expect(await cookieAt(login, ...jar, '-d', 'user=me')).toBe('sid=first');
  expect(await readFile(jar[1], 'utf8')).toContain('sid\tfirst');
  await curl(at('jar.localhost', rotate), ...jar);
  expect([await cookieAt(echo, ...jar), await cookieAt(echo), await cookieAt(echo, '-b', 'sid=mine')]).toEqual([
    'sid=second',
    'sid=second',
    'sid=mine',
  ]);
});

test.each(['text/html', 'text/plain'])('a GET of %s brings the cookies of each hop at its host', async (type) => {
  const setting = (name: string, status: number, headers: object) =>
    site.route(`/set-${name}`, (_request, response) =>
      response.writeHead(status, { ...headers, 'set-cookie': `${name}=1` }).end('Set'),
    );
  const last = at('hops.localhost', setting('last', 200, { 'content-type': type }));
  const foreign = at('other.localhost', setting('foreign', 302, { location: last }));
  const { headers } = await curl(at('hops.localhost', setting('first', 302, { location: foreign })));
  expect(headers.getSetCookie().map((line) => line.split('=')[0])).toEqual(['first', 'last', 'tiller_tab']);
});

test("a site's service worker does not come between", async () => {
  const worker = site.route('/worker.js', (_request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/javascript' })
      .end('onfetch = (event) => event.respondWith(fetch(event.request))'),
  );
  const page = at(
    'worker.localhost',
    site.page(`<script>navigator.serviceWorker.register('${new URL(worker).pathname}');
      navigator.serviceWorker.ready.then(() => fetch('/worker-ready'))</script>`),
  );
  await curl(page);
  await expect.poll(() => site.hits).toContain('/worker-ready');
  expect((await curl(at('worker.localhost', `${site.origin}/missing`))).status).toBe(404);
});

test('a reply that breaks off is an error, and its tab goes on', async () => {
  for (const [type, mode] of [
    ['text/html', 'auto'],
    ['text/html', 'raw'],
    ['text/csv', 'auto'],
  ]) {
    const url = site.route('/cut', (_request, response) =>
      response
        .writeHead(200, { 'content-type': type, 'content-length': 99 })
        .write('Part', () => response.socket?.end()),
    );
    expect((await curl(url, '-H', `X-Tiller-Mode: ${mode}`)).headers.get('x-tiller-error')).toBe('network_error');
  }
  expect((await received('-H', 'X-Tiller-Timeout: 10s')).method).toBe('GET');
});

test('HEAD gives the length of a file, and what a browser cannot send is refused', async () => {
  const url = site.route('/sized', (_request, response) => response.writeHead(200, { 'content-length': 3 }).end('abc'));
  for (const mode of ['auto', 'fetch']) {
    expect((await curl(url, '-I', '-H', `X-Tiller-Mode: ${mode}`)).headers.get('content-length')).toBe('3');
  }
  expect((await curl(url, '-X', 'GET', '-d', 'a')).headers.get('x-tiller-error')).toBe('unsupported');
});

test.each(['utf8', 'latin1'] as const)('a header in %s reaches the site with its letters', async (encoding) => {
  const file = join(tiller.folder, `header-${encoding}`);
  await writeFile(file, 'X-Name: voilà', encoding);
  const { headers } = await received('-H', `@${file}`);
  expect(Buffer.from(headers['x-name'], 'latin1').toString()).toBe('voilà');
});

test('the configuration seeds headers and cookies for its host alone', async () => {
  for (const flags of [[], ['-d', 'a']]) {
    expect(JSON.parse((await curl(at('seeded.localhost', echo), ...flags)).text).headers).toMatchObject({
      'x-team': 'blue',
      cookie: 'theme=dark',
    });
  }
  expect(JSON.stringify((await received()).headers)).not.toMatch(/blue|dark/);
});

test('a tab is chosen by the header, else by the cookie, else by the registrable domain', async () => {
  const tabAt = async (host: string, ...flags: string[]) => (await curl(at(host, echo), ...flags)).tab;
  const [one, same, other] = await Promise.all(
    ['a.shop.localhost', 'b.shop.localhost', 'news.localhost'].map((host) => tabAt(host)),
  );
  expect([same === one, other === one]).toEqual([true, false]);
  const fresh = await curl(at('shop.localhost', echo), '-H', 'X-Tiller-Tab-ID: new');
  expect([fresh.tab === one, fresh.headers.get('set-cookie')]).toEqual([
    false,
    `tiller_tab=${fresh.tab}; Path=/; HttpOnly`,
  ]);
  const cookie = ['-b', `tiller_tab=${fresh.tab}`];
  expect([
    await tabAt('shop.localhost', ...cookie),
    await tabAt('shop.localhost', ...cookie, '-H', `X-Tiller-Tab-ID: ${other}`),
  ]).toEqual([fresh.tab, other]);

  tiller.options.proxyTabIdleMs = 100;
  await tabAt('shop.localhost', ...cookie);
  tiller.options.proxyTabIdleMs = 200;
  await expect.poll(() => tiller.sessions.all[0].tabs.map(({ id }) => id)).not.toContain(fresh.tab.split('.')[1]);
  tiller.options.proxyTabIdleMs = 300_000;
  const gone = await curl(echo, '-H', `X-Tiller-Tab-ID: ${fresh.tab}`);
  expect([gone.status, gone.headers.get('x-tiller-error'), await tabAt('shop.localhost', ...cookie)]).toEqual([
    410,
    'tab_gone',
    one,
  ]);
});

test('it waits for the stage that is asked for, and for no longer than it is told', async () => {
  const url = site.page(`<p>Early</p><img src="${site.route('/never', () => undefined)}">`);
  expect((await curl(url, '-H', 'X-Tiller-Wait: domcontentloaded')).text).toContain('Early');
  expect((await curl(url, '-H', 'X-Tiller-Wait: none')).status).toBe(200);
  const late = await curl(url, '-H', 'X-Tiller-Wait: load', '-H', 'X-Tiller-Timeout: 0.4s');
  expect([late.status, late.headers.get('x-tiller-error')]).toEqual([504, 'timeout']);
  const timed = site.page(`<script>setTimeout(() => document.body.append('Lat' + 'er'), 200)</script><p>`);
  expect((await curl(timed, '-H', 'X-Tiller-Wait: networkidle')).text).toContain('Later');
  expect((await curl(url, '-H', 'X-Tiller-Wait: soon')).text).toContain('X-Tiller-Wait takes one of load');
});

test('it needs a token with its scope, and obeys the rules', async () => {
  const errorOf = ({ status, headers }) => `${status} ${headers.get('x-tiller-error')}`;
  const plain = await issueToken(tiller.dataDir, { name: 'plain', scopes: ['read', 'act'] });
  const other = await issueToken(tiller.dataDir, { name: 'other', scopes: ['proxy'] });
  expect(errorOf(await curl(echo, '-U', 'a:wrong'))).toBe('407 unauthorized');
  expect(errorOf(await curl(echo, '-U', `a:${plain}`))).toBe('403 forbidden');
  await expect(curl(echo.replace('http:', 'https:'), '-U', 'a:wrong')).rejects.toThrow('407');
  expect(errorOf(await curl(echo, '-U', `a:${other}`, '-H', `X-Tiller-Tab-ID: ${(await curl(echo)).tab}`))).toBe(
    '410 tab_gone',
  );
  const hop = site.route('/hop', (_request, response) =>
    response.writeHead(302, { location: at('denied.localhost', echo) }).end(),
  );
  for (const url of [at('denied.localhost', echo), hop, `${tiller.origin}/dashboard`]) {
    expect(errorOf(await curl(url))).toBe('403 blocked_by_policy');
  }
  expect(await readFile(join(tiller.dataDir, 'audit.ndjson'), 'utf8')).toContain(
    '"caller":"Proxy (agent)","command":"proxy_request"',
  );
});

test("HTTPS ends at the local authority, and the site's own certificate is still checked", async () => {
  const serve = async (pair: object) => {
    const server = createServer(pair, (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(SCRIPTED),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    return `https://localhost:${server.address().port}/`;
  };
  const [good, bad] = [
    await serve(trusted),
    await serve(await makeCertificate({ name: 'Stranger', host: 'localhost', days: 1 })),
  ];
  const authority = (await runTiller(['ca'], { dataDir: tiller.dataDir, cwd: tiller.root })).stdout.trim();
  expect(await (await fetch(`${tiller.origin}/ca.pem`)).text()).toBe(await readFile(authority, 'utf8'));
  expect((await stat(join(tiller.dataDir, 'ca.json'))).mode & 0o777).toBe(0o600);
  await expect(curl(good)).rejects.toThrow('certificate');
  expect((await curl(good, '--cacert', authority)).text).toContain('Rendered é');
  expect((await curl(good.replace('localhost', '127.0.0.1'), '--cacert', authority, '-d', 'a')).status).toBe(200);
  expect(await curl(bad, '--cacert', authority)).toMatchObject({
    status: 502,
    text: expect.stringContaining('ERR_CERT'),
  });
  expect((await curl(bad, '--cacert', authority, '-d', 'a')).status).toBe(502);
  expect(await received('--proxytunnel', '--http2', '-d', 'a')).toMatchObject({ method: 'POST', body: btoa('a') });

  tiller.options.proxyHttps = false;
  await expect(curl(good, '--cacert', authority)).rejects.toThrow('403');
});

test('a WebDriver session can take a tab of the proxy', async () => {
  const { tab } = await curl(site.page(SCRIPTED));
  const driver = await connectDriver(hubOf(tiller), { 'tiller:options': { tab } });
  expect([await driver.getWindowHandle(), await driver.findElement(By.id('p')).getText()]).toEqual([tab, 'Rendered é']);
  await driver.quit();
});

test('the person sees the tabs of the proxy and of WebDriver', async () => {
  await Promise.all(tiller.sessions.all.map((session) => session.close()));
  const viewer = await launchViewer();
  onTestFinished(() => viewer.close());
  const page = await viewer.newPage();
  await page.goto(tiller.dashboardUrl);
  const view = liveView(page);

  await curl(site.page('<body style="background:#0f0">'));
  await expect.poll(() => view.colourAt(200, 200)).toBe('g');
  const driver = await connectDriver(hubOf(tiller));
  await driver.get(site.page('<body style="background:#00f">'));
  const sessions = page.getByLabel('Session');
  await sessions.selectOption({ label: await sessions.getByRole('option', { name: /WebDriver/ }).innerText() });
  await expect.poll(() => view.colourAt(200, 200)).toBe('b');
  await driver.quit();
});

test('without the option, a proxy request is refused', async () => {
  const plain = await startTestRuntime();
  onTestFinished(plain.close);
  expect((await curl(echo, '-x', plain.origin)).text).toContain('Start it with --proxy');
  expect((await plain.rest('POST', '/v1/tools/proxy_request', { url: echo, method: 'GET' })).status).toBe(403);
});
