import { mkdir, mkdtemp, readFile, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectStdio } from '../support/mcpClient';
import { startSite } from '../support/site';
import { spawnTiller } from '../support/tillerProcess';
import { startKeyring } from './keyring';
import { LEAK, leakingFiles, PLACEHOLDER, VALUE } from './values';

// One story with one keyring, in order.
let keyring: Awaited<ReturnType<typeof startKeyring>>;
let site: Awaited<ReturnType<typeof startSite>>;
let setUp: { dataDir: string; cwd: string; env: NodeJS.ProcessEnv };
const received: (string | null)[] = [];
const LOCAL = ['--allowed-hosts', '127.0.0.1'];

async function tiller(args: string[], input = '', env = setUp.env) {
  const { child, output, exited } = spawnTiller(args, { ...setUp, env });
  child.stdin.on('error', () => undefined).end(input);
  return { code: await exited, ...output };
}
const set = (name: string, input: string, env?: NodeJS.ProcessEnv) =>
  tiller(['secret', 'set', name, '--origin', `${site.origin}/login`], input, env);

beforeAll(async () => {
  [keyring, site] = await Promise.all([startKeyring(), startSite()]);
  const cwd = await realpath(await mkdtemp(join(tmpdir(), 'tiller-secrets-')));
  setUp = { cwd, dataDir: join(cwd, 'data'), env: keyring.env };
  await mkdir(setUp.dataDir);
  site.route('/login', async (request, response) => {
    const key = new URLSearchParams(await text(request)).get('key');
    received.push(key);
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(`<h1>Welcome</h1><p>You gave ${key}`);
  });
});

afterAll(async () => {
  site.close();
  await Promise.all([keyring.close(), rm(setUp.cwd, { recursive: true, force: true })]);
});

test('says that there is no keychain, and writes no file instead', async () => {
  const { code, stderr } = await set('shop_key', VALUE, {});
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/^no_keychain: .*no secret in a plain file.*GNOME Keyring/),
  ]);
  expect((await tiller(['secret', 'list'], '', { PATH: setUp.cwd })).stderr).toContain('secret-tool is not installed');
  expect(await leakingFiles(setUp.cwd)).toEqual([]);
});

test('stores a piped value without its BOM and line end, and lists only its name and origin', async () => {
  expect((await set('shop_key', `\ufeff${VALUE}\r\n`)).stdout).toContain(`fill ${PLACEHOLDER} at ${site.origin}.`);
  expect((await tiller(['secret'])).stdout).toBe(`SHOP_KEY\t${site.origin}\n`);
  expect(await leakingFiles(keyring.folder)).toEqual([]);
});

test('refuses a value as an argument, without repeating it', async () => {
  const { code, stderr } = await tiller(['secret', 'set', 'OTHER', VALUE, '--origin', site.origin]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('never an argument')]);
  expect(stderr).not.toMatch(LEAK);
});

test('lets an agent log in, and keeps the placeholder in the run and its test', async ({ onTestFinished }) => {
  const agent = await connectStdio({ ...setUp, args: [...LOCAL, '--log-level', 'debug'] });
  onTestFinished(() => agent.close());
  const url = site.page(
    '<form action=/login method=post><label>Password <input type=password name=key></label></form>',
  );
  await agent.call('browser_navigate', { url });
  const steps = [
    { action: 'fill', text: 'Password', value: PLACEHOLDER },
    { action: 'press', value: 'Enter' },
  ];
  expect(await agent.call('browser_act', { steps })).toContain('You gave [withheld]');
  expect(received).toEqual([VALUE]);

  await agent.call('browser_trace', { action: 'export', path: 'login.json' });
  const saved = await readFile(join(setUp.cwd, 'login.json'), 'utf8');
  expect(saved).toContain(`"${PLACEHOLDER}"`);
  const code = await agent.call('browser_trace', { action: 'test' });
  expect(code).toContain("secret('SHOP_KEY')");
  expect(saved + code + agent.stderr()).not.toMatch(LEAK);
});

test('replays the run from the keychain, or from a variable where there is none', async () => {
  const replay = (env: NodeJS.ProcessEnv) => tiller(['replay', 'login.json', ...LOCAL], '', env);
  expect(await replay(keyring.env)).toMatchObject({ code: 0 });
  expect(await replay({ TILLER_SECRET_SHOP_KEY: VALUE })).toMatchObject({ code: 0 });
  expect(received).toEqual([VALUE, VALUE, VALUE]);
  expect((await replay({})).stdout).toContain('No system keychain can be used');
  expect(await leakingFiles(setUp.cwd)).toEqual([]);
});

test('removes a secret, and says when the keychain is locked', async () => {
  await set('OLD', 'an old one');
  expect((await tiller(['secret', 'remove', 'old'])).stdout).toBe('Removed OLD.\n');
  expect((await tiller(['secret', 'remove', 'old'])).stderr).toMatch(/^not_found: .*The secrets are SHOP_KEY\./);
  await keyring.lock();
  expect((await tiller(['secret', 'list'])).stderr).toMatch(/^no_keychain: .*unlock/i);
});
