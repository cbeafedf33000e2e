import { readFile, stat, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { listen } from '../egress/fixtures';
import { pageText, useAgent } from '../support/agent';
import { launchViewer } from '../support/viewer';

const agent = useAgent();
const storage = (action: string, more = {}) => agent.call('browser_storage', { action, ...more });
const valueOf = async (expression: string) =>
  JSON.parse(pageText(await agent.call('browser_evaluate', { expression })));
const inRoot = (name: string) => join(agent.runtime.root, name);
const whoAmI = () =>
  agent.site.route('/me', (request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(request.headers.cookie),
  );
const cookie = (more: object) => ({ name: 'a', value: '1', domain: 'shop.test', path: '/', ...more });

beforeEach(() => storage('clear', { url: '*' }));

test('gets, sets, deletes and clears cookies, one site at a time', async () => {
  await agent.open('Shop', { 'set-cookie': 'sid=s3; HttpOnly; SameSite=Strict; Path=/account' });
  await storage('set', {
    kind: 'cookies',
    name: 'theme',
    value: 'dark',
    cookie: { expires: Date.now() / 1000 + 1000 },
  });
  await storage('set', {
    kind: 'cookies',
    name: 'wide',
    value: '1',
    cookie: { domain: '.shop.test', sameSite: 'None' },
  });
  expect(await valueOf('document.cookie')).toBe('theme=dark');
  expect(pageText(await storage('get', { kind: 'cookies' }))).toMatch(
    /^# Cookies\nsid=s3; Domain=127.0.0.1; Path=\/account; HttpOnly; SameSite=Strict\ntheme=dark;.*Expires=20.*$/,
  );
  expect(await storage('get', { kind: 'cookies', url: 'www.shop.test' })).toContain(
    'wide=1; Domain=.shop.test; Path=/; Secure; SameSite=None',
  );
  expect(await storage('get', { kind: 'cookies', url: 'myshop.test' })).toContain('Found 0 cookies');
  expect(await storage('delete', { kind: 'cookies', name: 'sid' })).toContain('Removed 1 cookie');
  expect(await storage('clear', { kind: 'cookies' })).toContain('Removed 1 cookie');
  expect(await storage('get', { kind: 'cookies', url: '*' })).toMatch(/Found 1 cookie[^]*wide=1/);
});

test.each(['local', 'session'])('gets, sets, deletes and clears %s storage, past a patched Storage', async (kind) => {
  await agent.open(
    `<script>${kind}Storage.cart = '[1]'; Storage.prototype.setItem = Storage.prototype.key = null</script>`,
  );
  await storage('set', { kind, name: 'length', value: 'two\nlines 😀' });
  expect(await valueOf(`${kind}Storage.getItem('length')`)).toBe('two\nlines 😀');
  expect(await storage('get', { kind })).toContain('"cart": "[1]"\n"length": "two\\nlines 😀"');
  await storage('delete', { kind, name: 'cart' });
  expect(await valueOf(`${kind}Storage.getItem('cart')`)).toBeNull();
  await expect(storage('set', { kind, name: 'a', value: '1', url: 'about:blank' })).rejects.toThrow('no site');
  expect(await storage('clear')).toContain('1 storage item');
  expect(await valueOf(`${kind}Storage.length`)).toBe(0);
});

test("reaches another origin's local storage, but not its session storage", async () => {
  const url = agent.site.otherOrigin;
  await storage('set', { kind: 'local', name: 'seed', value: '1', url });
  await expect(storage('get', { kind: 'session', url })).rejects.toThrow('Navigate to');
  await agent.call('browser_navigate', { url: agent.site.crossSite(agent.site.page('Other')) });
  expect(await valueOf('localStorage.seed')).toBe('1');
});

test('exports every origin in a file that Playwright loads, and imports what Playwright saves', async () => {
  const login = agent.site.page('<script>localStorage.token = "für " + location.hostname</script>', {
    'set-cookie': 'sid=abc; HttpOnly; SameSite=Strict',
  });
  for (const url of [login, agent.site.crossSite(login), 'about:blank']) await agent.call('browser_navigate', { url });
  const partitioned = cookie({ secure: true, sameSite: 'None', partitionKey: 'https://top.test' });
  await storage('import', { value: JSON.stringify({ cookies: [partitioned] }) });
  expect(await storage('export', { path: 'auth/state.json' })).toContain(
    '3 cookies and the local storage of 2 origins',
  );
  expect((await stat(inRoot('auth/state.json'))).mode & 0o777).toBe(0o600);

  const browser = await launchViewer();
  onTestFinished(() => browser.close());
  const context = await browser.newContext({ storageState: inRoot('auth/state.json') });
  const page = await context.newPage();
  await page.goto(agent.site.crossSite(whoAmI()));
  expect(await page.evaluate('[document.body.innerText, localStorage.token]')).toEqual(['sid=abc', 'für localhost']);
  await page.evaluate('localStorage.added = "by Playwright"');
  const theirs = await context.storageState({ path: inRoot('theirs.json') });
  const ours = JSON.parse(await readFile(inRoot('auth/state.json'), 'utf8'));
  expect(theirs.cookies).toEqual(expect.arrayContaining(ours.cookies));

  await agent.call('browser_session', { action: 'close' });
  await storage('import', { path: 'theirs.json' });
  expect(JSON.parse(pageText(await storage('export'))).cookies).toEqual(ours.cookies);
  expect(await agent.call('browser_navigate', { url: agent.site.crossSite(whoAmI()) })).toContain('sid=abc');
  expect(await valueOf('[localStorage.token, localStorage.added]')).toEqual(['für localhost', 'by Playwright']);
});

test('imports and exports without a connection to the sites', async () => {
  let connections = 0;
  const port = await listen(
    createServer((socket) => {
      connections++;
      socket.destroy();
    }),
  );
  const origins = [`http://127.0.0.1:${port}`, `https://127.0.0.1:${port}`, `http://localhost:${port}`].map(
    (origin) => ({ origin, localStorage: [{ name: 'k', value: origin }] }),
  );
  await storage('import', { value: JSON.stringify({ cookies: [], origins }) });
  expect(JSON.parse(pageText(await storage('export'))).origins).toEqual(origins);
  expect(connections).toBe(0);
});

test('says what an import left out', async () => {
  const cookies = [
    cookie({ name: ' a ', value: '1 ' }),
    cookie({ name: 'old', expires: 1000 }),
    cookie({ name: 'bad', value: 'a;b' }),
    cookie({ name: 'open', sameSite: 'None' }),
  ];
  const origins = [{ origin: 'https://shop.test/', localStorage: [], indexedDB: [{ name: 'db' }] }];
  await writeFile(
    inRoot('windows.json'),
    `\ufeff${JSON.stringify({ cookies, origins }, null, 2).replaceAll('\n', '\r\n')}`,
  );
  expect(await storage('import', { path: 'windows.json' })).toMatch(
    /Imported 1 cookie [^]*expired: 1 cookie[^]*IndexedDB[^]*refused 2 cookies[^]*bad for shop.test\nopen for/,
  );
});

test.each([
  ['', 'is empty'],
  ['{ // Logins\n"cookies": [],\n]', 'not valid JSON at line 3'],
  ['{"name":"package"}', 'is not a storage state. cookies:'],
  [JSON.stringify({ cookies: [cookie({ expires: 1.8e12 })] }), 'cookies[0].expires: expected seconds'],
  [JSON.stringify({ cookies: [cookie({})], origins: [{ origin: 'file:///', localStorage: [] }] }), 'origins[0].origin'],
  [Buffer.from('\ufeff{}', 'utf16le'), 'Save it as UTF-8'],
])('refuses the file %j whole', async (content, message) => {
  await writeFile(inRoot('bad.json'), content);
  await expect(storage('import', { path: 'bad.json' })).rejects.toThrow(message);
  expect(await storage('get', { kind: 'cookies', url: '*' })).toContain('Found 0');
});

test('stays inside the roots, and overwrites only an earlier state', async () => {
  await expect(storage('export', { path: '../out.json' })).rejects.toThrow(/^blocked_by_policy/);
  await expect(storage('import', { path: '../out.json' })).rejects.toThrow(/^blocked_by_policy/);
  await writeFile(inRoot('notes.json'), '{"keep":1}');
  await expect(storage('export', { path: 'notes.json' })).rejects.toThrow('exists and is not a storage state');
  await writeFile(inRoot('old.json'), '{"cookies":[]}', { mode: 0o644 });
  await storage('export', { path: 'old.json' });
  expect((await stat(inRoot('old.json'))).mode & 0o777).toBe(0o600);
});

test('names the cause when the browser refuses', async () => {
  await agent.open('Shop');
  await expect(storage('set', { kind: 'cookies', name: 'a', value: 'b;c' })).rejects.toThrow('refused the cookie');
  await agent.call('browser_evaluate', { expression: 'void (localStorage.full = "x".repeat(5_200_000))' });
  await expect(storage('set', { kind: 'local', name: 'a', value: 'x'.repeat(100_000) })).rejects.toThrow(/^too_large/);
  await expect(storage('clear', { name: 'a' })).rejects.toThrow('name does not go with clear');
});
