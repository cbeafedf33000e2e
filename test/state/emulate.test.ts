import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterEach, expect, test } from 'vitest';
import { pageText, refOf, useAgent } from '../support/agent';

const agent = useAgent();
const emulate = (input: object) => agent.call('browser_emulate', { ...input });
const valueOf = async (expression: string, more = {}) =>
  JSON.parse(pageText(await agent.call('browser_evaluate', { expression, ...more })).replace(/^! .*\n/gm, ''));
const go = (url: string) => agent.call('browser_navigate', { url, waitUntil: 'load' });

const ANYWHERE = `({ language: navigator.language, number: (1.5).toLocaleString(), zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  android: navigator.userAgent.includes('Android'), online: navigator.onLine })`;
const IN_DOCUMENTS = `({ ...${ANYWHERE}, touch: navigator.maxTouchPoints > 0, mobile: navigator.userAgentData.mobile,
  media: ['(prefers-color-scheme: dark)', '(prefers-reduced-motion)', 'print'].map((query) => matchMedia(query).matches) })`;

/** A page with a frame of another site and a worker, and the way to ask each of the three. */
async function openFamily(swapSites = false) {
  const [near, far] = swapSites ? [agent.site.crossSite, String] : [String, agent.site.crossSite];
  agent.site.route('/ask.js', (_request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/javascript' })
      .end('onmessage = async ({ data }) => postMessage(await eval(data))'),
  );
  await go(
    near(
      agent.site
        .page(`<meta name="viewport" content="width=device-width"><iframe allow="geolocation" src="${far(agent.site.page('<button>Inner</button>'))}"></iframe>
    <script>const worker = new Worker('/ask.js'); const ask = (code) => new Promise((done) => { worker.onmessage = ({ data }) => done(data); worker.postMessage(code) })</script>`),
    ),
  );
  await valueOf('ask("1")');
  const ref = refOf(await agent.snapshot(), 'Inner');
  return {
    page: valueOf,
    frame: (code: string) => valueOf(code, { ref }),
    worker: (code: string) => valueOf(`ask(${JSON.stringify(code)})`),
  };
}

afterEach(() => emulate({ reset: true }));

test('holds in the page, its frames and its workers, at once and after navigation, until reset', async () => {
  let family = await openFamily();
  const original = await valueOf(IN_DOCUMENTS);
  const hits = agent.site.hits.filter((path) => path.startsWith('/page')).length;
  const reply = await emulate({
    device: 'pixel 7',
    locale: 'de_DE',
    timezone: 'asia/tokyo',
    colorScheme: 'dark',
    reducedMotion: true,
    media: 'print',
  });
  expect(reply).toMatch(/device Pixel 7, viewport 412x839, locale de-DE, timezone Asia\/Tokyo[^]*not reloaded/);
  expect(agent.site.hits.filter((path) => path.startsWith('/page'))).toHaveLength(hits);
  const anywhere = { language: 'de-DE', number: '1,5', zone: 'Asia/Tokyo', android: true, online: true };
  const inDocuments = { ...anywhere, touch: true, mobile: true, media: [true, true, true] };
  for (const isAfterNavigation of [false, true]) {
    if (isAfterNavigation) family = await openFamily(true);
    expect(await family.page(IN_DOCUMENTS)).toEqual(inDocuments);
    await expect.poll(() => family.frame(IN_DOCUMENTS)).toEqual(inDocuments);
    // A worker keeps the user agent that it started with.
    expect(await family.worker(ANYWHERE)).toEqual({ ...anywhere, android: isAfterNavigation });
    expect(await valueOf('[innerWidth, devicePixelRatio]')).toEqual([412, 2.625]);
  }
  await emulate({ reset: true });
  expect(await family.page(IN_DOCUMENTS)).toEqual(original);
  await expect.poll(() => family.frame(IN_DOCUMENTS)).toEqual(original);
  expect(await valueOf('[innerWidth, innerHeight, devicePixelRatio]')).toEqual([1280, 720, 1]);
});

test('tells servers of the device and the locale, in browser_fetch too', async () => {
  const url = agent.site.route('/client', ({ headers }, response) =>
    response.end(`${headers['accept-language']} ${headers['user-agent']}`),
  );
  await emulate({ locale: 'fr-CA' });
  expect(await go(url)).toMatch(/fr-CA.*Chrome/);
  await emulate({ device: 'iPhone 15' });
  expect(await agent.call('browser_fetch', { url })).toMatch(/fr-CA.*iPhone/);
  await emulate({ device: '', locale: '' });
  expect(await go(url)).not.toMatch(/fr-CA|iPhone/);
});

test('resizes one tab and its popups, and no other tab', async () => {
  await agent.open(`<button onclick="window.open('${agent.site.page('Popup')}')">Open</button>`);
  await emulate({ viewport: '500 x 400', timezone: 'Asia/Tokyo', colorScheme: 'dark' });
  expect(agent.runtime.sessions.all[0].tabs[0].emulation.viewport).toEqual({ width: 500, height: 400 });
  const popup = /New tab (t\d+)/.exec(await agent.act({ action: 'click', text: 'Open' }))?.[1];
  const facts = '[innerWidth, new Date(0).getHours() === 9, matchMedia("(prefers-color-scheme: dark)").matches]';
  expect(await valueOf(facts, { tab: popup })).toEqual([500, true, true]);
  await agent.call('browser_page', { action: 'close', tab: popup });
  expect(await valueOf(facts)).toEqual([500, true, true]);
  await agent.call('browser_page', { action: 'open' });
  expect(await valueOf('innerWidth')).toBe(1280);
  await agent.call('browser_page', { action: 'close' });
});

test('goes offline everywhere, and comes back', async () => {
  const family = await openFamily();
  const probe = `fetch('/probe', { cache: 'no-store' }).then(() => [navigator.onLine, 'reached'], () => [navigator.onLine, 'failed'])`;
  await emulate({ offline: true });
  for (const ask of Object.values(family)) expect(await ask(probe)).toEqual([false, 'failed']);
  await expect(agent.call('browser_fetch', { url: '/probe' })).rejects.toThrow('ERR_INTERNET_DISCONNECTED');
  await emulate({ offline: false });
  for (const ask of Object.values(family)) expect(await ask(probe)).toEqual([true, 'reached']);
});

test("reaches a service worker's own requests", async () => {
  agent.site.route('/key', ({ headers }, response) => response.end(headers['x-key'] ?? 'none'));
  agent.site.route('/app/sw.js', (_request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/javascript' })
      .end(
        `onfetch = (event) => void (event.request.url.endsWith('/relay') && event.respondWith(fetch('/key').catch(() => new Response('offline'))))`,
      ),
  );
  const url = agent.site.route('/app/', (_request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(`<script>navigator.serviceWorker.register('sw.js')</script>`),
  );
  await go(url);
  await valueOf('(await navigator.serviceWorker.ready).scope');
  await go(url);
  const relayed = () => valueOf(`(await fetch('relay')).text()`);
  await emulate({ headers: ['X-Key: 1'] });
  expect(await relayed()).toBe('1');
  await emulate({ offline: true });
  expect(await relayed()).toBe('offline');
  await emulate({ reset: true });
  expect(await relayed()).toBe('none');
});

test('gives a position, and grants permissions to one origin', async () => {
  await emulate({ geolocation: '48.86, 2.35' });
  const { page, frame } = await openFamily();
  const where =
    'new Promise((done, fail) => navigator.geolocation.getCurrentPosition(({ coords }) => done([coords.latitude, coords.longitude]), fail))';
  for (const ask of [page, frame]) expect(await ask(where)).toEqual([48.86, 2.35]);
  await emulate({ geolocation: '-33.9,151.2', permissions: ['clipboard-read', 'camera'] });
  expect(await page(where)).toEqual([-33.9, 151.2]);
  const state = (name: string) => valueOf(`(await navigator.permissions.query({ name: '${name}' })).state`);
  expect([await state('clipboard-read'), await state('camera')]).toEqual(['granted', 'granted']);
  await emulate({ permissions: ['clipboard-read'] });
  expect([await state('clipboard-read'), await state('camera')]).toEqual(['granted', 'prompt']);
  await go(agent.site.crossSite(agent.site.page('Other')));
  expect(await state('clipboard-read')).toBe('prompt');
  await emulate({ reset: true });
  expect(await state('geolocation')).toBe('prompt');
});

test('sends headers and credentials to their origin only, from any frame or worker, and not along a redirect', async () => {
  const seen = new Map<string, IncomingHttpHeaders>();
  const record = agent.site.route('/record', ({ url = '', headers }, response) => {
    seen.set(url.split('?')[1], headers);
    response.writeHead(200, { 'access-control-allow-origin': '*' }).end('ok');
  });
  const away = agent.site.route('/away', ({ url = '' }, response) =>
    response.writeHead(302, { location: `${agent.site.crossSite(record)}?${url.split('?')[1]}` }).end(),
  );
  const { page, frame, worker } = await openFamily();
  const reply = await emulate({ headers: ['X-Key: secret'], credentials: 'ann:pa:ss' });
  expect(reply).toContain(`Sent to ${agent.site.origin} only: X-Key, the credentials of "ann"`);
  expect(reply).not.toMatch(/secret|pa:ss/);
  const door = agent.site.route('/door', async (request, response) => {
    if (request.headers.authorization) response.end(await text(request));
    else response.writeHead(401, { 'www-authenticate': 'Basic realm="r"' }).end();
  });
  expect(await agent.call('browser_fetch', { url: door, body: 'sent twice' })).toMatch(/^HTTP 200[^]*sent twice/);
  const get = (url: string) => `fetch('${url}').then((reply) => reply.status)`;
  await page(get(`${record}?page`));
  await frame(get(`${record}?frame`));
  await worker(get(`${record}?worker`));
  await agent.call('browser_fetch', { url: `${record}?tool` });
  await page(get(`${agent.site.crossSite(record)}?third`));
  await page(get(`${away}?redirect`));
  await go(`${away}?navigation`);
  await go(`${record}?document`);
  await emulate({ reset: true });
  await go(`${record}?reset`);
  const sent = (name: string) => [name, seen.has(name), seen.get(name)?.['x-key'], seen.get(name)?.authorization];
  for (const name of ['page', 'frame', 'worker', 'tool', 'document']) {
    expect(sent(name)).toEqual([name, true, 'secret', `Basic ${btoa('ann:pa:ss')}`]);
  }
  for (const name of ['third', 'redirect', 'navigation', 'reset']) {
    expect(sent(name)).toEqual([name, true, undefined, undefined]);
  }
});

test('passes Basic and Digest challenges, and a wrong password ends in the 401', async () => {
  const md5 = (text: string) => createHash('md5').update(text).digest('hex');
  const guard = (path: string, challenge: string, proof: string) =>
    agent.site.route(path, ({ headers }, response) => {
      if (headers.authorization?.includes(proof)) response.end('Welcome');
      else response.writeHead(401, { 'www-authenticate': challenge, 'content-type': 'text/html' }).end('Who are you?');
    });
  const basic = guard('/basic/', 'Basic realm="b"', btoa('ann:right'));
  const digest = guard(
    '/digest/',
    'Digest realm="d", nonce="n"',
    md5(`${md5('ann:d:right')}:n:${md5('GET:/digest/')}`),
  );
  expect(await agent.call('browser_fetch', { url: basic })).toMatch(/^HTTP 401/);
  await emulate({ credentials: 'ann:wrong', origin: agent.site.origin });
  for (const url of [basic, digest]) expect(await go(url)).toContain('Who are you?');
  await emulate({ credentials: 'ann:right' });
  for (const url of [basic, digest]) expect(await go(url)).toContain('Welcome');
  await emulate({ reset: true });
  expect(await agent.call('browser_fetch', { url: basic })).toMatch(/^HTTP 401/);
  await emulate({ credentials: 'ann:right', origin: agent.site.otherOrigin });
  expect(await agent.call('browser_fetch', { url: agent.site.crossSite(digest) })).toContain('Welcome');
});

test.each([
  ['no viewport meta', '', 900],
  ['a viewport meta', '<meta name="viewport" content="width=device-width">', 300],
  ['content wider than the phone', '<meta name="viewport" content="width=device-width, initial-scale=1">', 1200],
  ['a zoomed-in start', '<meta name="viewport" content="width=900, initial-scale=2">', 800],
])('clicks land on a phone, on a page with %s', async (_name, meta, left) => {
  await emulate({ device: 'iPhone 15' });
  const button = (name: string, x: number, y: number) =>
    `<button style="position: absolute; left: ${x}px; top: ${y}px" onclick="this.textContent += ' hit'">${name}</button>`;
  const frame = agent.site.crossSite(agent.site.page(button('Framed', 20, 60)));
  await go(
    agent.site
      .page(`${meta}${button('Near', 10, 10)}${button('Right', left, 500)}${button('Far', left, 4000)}${button('Back', 10, 900)}
    <iframe style="position: absolute; left: ${left - 250}px; top: 2500px" src="${frame}"></iframe>`),
  );
  for (const text of ['Right', 'Far', 'Framed', 'Back', 'Near']) {
    expect(await agent.act({ action: 'click', text })).toContain(`${text} hit`);
  }
});

test.each([
  [{ device: 'iFone 15' }, /Nearest: iPhone 15/],
  [{ viewport: '0x100' }, /WIDTHxHEIGHT/],
  [{ locale: 'not a tag' }, /language tag/],
  [{ timezone: 'Mars/Olympus' }, /IANA/],
  [{ geolocation: '91,0' }, /latitude,longitude/],
  [{ permissions: ['camera', 'telepathy'] }, /cannot grant "telepathy"/],
  [{ credentials: 'ann' }, /user:password/],
  [{ origin: 'shop.test' }, /origin goes with/],
])('refuses %j and changes nothing', async (input, message) => {
  await agent.open('Shop');
  await expect(emulate({ colorScheme: 'dark', ...input })).rejects.toThrow(message);
  expect(await emulate({})).toMatch(/^Tab t\d+: viewport 1280x720\.$/);
});
