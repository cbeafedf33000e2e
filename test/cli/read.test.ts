import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { MAX_CHARS_LIMIT } from '../../src/protocol/options';
import { listProfiles } from '../../src/store/profiles';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { startSite } from '../support/site';
import { CLI, cliEnv, runTiller, spawnTiller } from '../support/tillerProcess';

const ARTICLE = `<title>Tides</title><h1>Tides</h1><p id="sum"></p><script>sum.textContent = 'Sum ' + (40 + 2)</script>`;

let tiller: TestRuntime;
let site: Awaited<ReturnType<typeof startSite>>;
beforeAll(async () => {
  [tiller, site] = await Promise.all([startTestRuntime({ profile: 'work', spareBrowser: false }), startSite()]);
});
afterAll(async () => {
  site.close();
  await tiller.close();
});
afterEach(async () => {
  await expect.poll(() => readdir(join(tiller.dataDir, 'sessions')).catch(() => [])).toEqual([]);
});

const joinedPlace = () => ({ dataDir: tiller.dataDir, cwd: tiller.root });
const ownPlace = () => ({
  dataDir: tiller.dataDir,
  cwd: tiller.folder,
  env: { TILLER_ALLOWED_HOSTS: '127.0.0.1', TILLER_PROFILE: 'work' },
});
const joinedSessions = () => tiller.logLines.filter((line) => line.includes('Session opened')).length;

/** A page that never answers. `requested` resolves once the browser has asked for it. */
function hangingPage(path: string) {
  let url = '';
  const requested = new Promise((resolve) => (url = site.route(path, resolve)));
  return { url, requested };
}

describe.each([
  ['with a runtime of its own', ownPlace, 0],
  ['joined to a runtime', joinedPlace, 1],
])('%s', (_label, place, sessionsInRuntime) => {
  test('prints the rendered page and nothing else, and uses no profile', async () => {
    const before = joinedSessions();
    const result = await runTiller(['read', site.page(ARTICLE).replace('http://', '')], place());
    expect(result).toEqual({ code: 0, stdout: '# Tides\n\nSum 42\n', stderr: '' });
    expect(joinedSessions() - before).toBe(sessionsInRuntime);
    expect(await listProfiles(tiller.dataDir)).toEqual([]);
  });

  test("a tool's error fails the command, in JSON too", async () => {
    const { code, stdout, stderr } = await runTiller(['read', '--json', tiller.origin], place());
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toEqual({ error: { code: 'blocked_by_policy', message: expect.any(String) } });
    expect(stderr).toMatch(/^blocked_by_policy: .*own ports/);
  });

  test("an interrupt ends it with the signal's code", async () => {
    const { url, requested } = hangingPage(`/hang${sessionsInRuntime}`);
    const { child, output, exited } = spawnTiller(['read', url], place());
    await requested;
    child.kill('SIGINT');
    expect(await exited).toBe(130);
    expect(output).toEqual({ stdout: '', stderr: 'cancelled: The command was interrupted.\n' });
  });
});

test('--json holds the address that was reached, and marks the text', async () => {
  const url = site.page(ARTICLE);
  const start = site.route('/moved', (_request, response) => response.writeHead(302, { location: url }).end());
  const { stdout } = await runTiller(['read', start, '--json'], joinedPlace());
  expect(JSON.parse(stdout)).toEqual({ url, title: 'Tides', markdown: '# Tides\n\nSum 42', untrustedContent: true });
});

test.each([
  ['an error page', () => `${site.origin}/missing`, /^navigation_failed: .*\/missing answered HTTP 404/],
  ['a download', () => site.page('saved', { 'content-disposition': 'attachment' }), /^unsupported: .*to download/],
  ['a local file', () => 'file:///notes.txt', /^blocked_by_policy: .*http/],
])('%s is a failure, and prints no page', async (_what, url, message) => {
  expect(await runTiller(['read', url()], joinedPlace())).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test("dialogs are dismissed, and the page's terminal controls are left out", async () => {
  const url = site.page(`<p id="out"></p><script>alert(1); out.textContent = '\\x1bcSaid ' + confirm(2)</script>`);
  expect(await runTiller(['read', url], joinedPlace())).toMatchObject({ code: 0, stdout: 'cSaid false\n' });
});

test('a page whose markup never ends is a failure', async () => {
  const url = site.route('/endless', (_request, response) => {
    response.writeHead(200, { 'content-type': 'text/html' }).write('<h1>Start</h1>'.padEnd(3000));
  });
  const limits = ['--navigation-timeout-ms', '3000', '--settle-timeout-ms', '100'];
  expect(await runTiller(['read', url, ...limits], ownPlace())).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^timeout: /),
  });
});

test('output that cannot be written is a failure, but a reader that has left is not', async () => {
  const args = ['read', site.page(ARTICLE)];
  const { child: unread, exited } = spawnTiller(args, joinedPlace());
  unread.stdout.destroy();
  expect(await exited).toBe(0);

  const readOnly = await open(CLI, 'r');
  onTestFinished(() => readOnly.close());
  const place = { cwd: tiller.root, env: cliEnv(tiller.dataDir) };
  const child = spawn(process.execPath, [CLI, ...args], { ...place, stdio: ['ignore', readOnly.fd, 'pipe'] });
  const [stderr, [code]] = await Promise.all([text(child.stderr as Readable), once(child, 'exit')]);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/^storage_failed: /) });
});

test('a page longer than one reply is printed whole', async () => {
  const paragraphs = Array.from({ length: 250 }, (_, index) => `Part ${index}${' of the tide table'.repeat(500)}.`);
  const whole = `${paragraphs.join('\n\n')}\n`;
  expect(whole.length).toBeGreaterThan(MAX_CHARS_LIMIT);
  const url = site.page(paragraphs.map((paragraph) => `<p>${paragraph}</p>`).join(''));
  const { stdout, stderr } = await runTiller(['read', url], joinedPlace());
  expect({ stderr, length: stdout.length, isWhole: stdout === whole }).toEqual({
    stderr: '',
    length: whole.length,
    isWhole: true,
  });
});

test('--profile reads with the logins of that profile', async () => {
  const place = { ...ownPlace(), dataDir: join(tiller.folder, 'other data') };
  const url = site.route('/visits', (request, response) => {
    response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'seen=yes' });
    response.end(`<p>Got ${request.headers.cookie ?? 'none'}</p>`);
  });
  const read = async () => (await runTiller(['read', url, '--profile', 'mine'], place)).stdout;
  expect([await read(), await read()]).toEqual(['Got none\n', 'Got seen=yes\n']);
});

test('a runtime that closes under it is a failure', async () => {
  const brief = await startTestRuntime();
  onTestFinished(brief.close);
  const { url, requested } = hangingPage('/hang');
  const result = runTiller(['read', url], { dataDir: brief.dataDir, cwd: brief.root });
  await requested;
  await brief.close();
  expect(await result).toMatchObject({ code: 1, stderr: expect.stringMatching(/^session_gone: /) });
});
