import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { startSite } from '../support/site';
import { DIST, runTiller, spawnTiller } from '../support/tillerProcess';

let tiller: TestRuntime;
let site: Awaited<ReturnType<typeof startSite>>;
let url: string;
const place = () => ({ dataDir: tiller.dataDir, cwd: tiller.root });
const run = (...args: string[]) => runTiller(args, place());

beforeAll(async () => {
  [tiller, site] = await Promise.all([startTestRuntime(), startSite()]);
  url = site.page('<title>Quay</title><h1>Quay</h1><button>Moor</button>').replace('http://127.0.0.1', 'localhost');
});
afterAll(async () => {
  site.close();
  await tiller.close();
});

test('snapshot prints the page, or its controls as JSON', async () => {
  expect(await run('snapshot', url)).toEqual({ code: 0, stdout: '# Quay\nbutton "Moor" [e1]\n', stderr: '' });
  const { snapshot, untrustedContent } = JSON.parse((await run('snapshot', url, '--interactive', '--json')).stdout);
  expect([snapshot, untrustedContent]).toEqual([expect.stringContaining('button "Moor"'), true]);
});

test('screenshot and pdf save a file, and print its path', async () => {
  const { stdout } = await run('screenshot', url, '--device', 'iPhone 15');
  expect(stdout).toMatch(/workspace\/localhost-[\w-]+\.png\n$/);
  expect(PNG.sync.read(await readFile(stdout.trim())).width).toBe(393 * 3);
  const path = join(tiller.root, 'my quay.PDF');
  const saved = JSON.parse((await run('pdf', url, '-o', 'my quay.PDF', '--json')).stdout);
  expect(saved).toMatchObject({ path, title: 'Quay', mimeType: 'application/pdf' });
  expect(await readFile(path, 'latin1')).toMatch(/^%PDF-/);
});

test('call takes pairs, JSON or standard input', async () => {
  const pairs = await run('call', 'evaluate', 'expression=document.title + "=1"', 'maxChars=300', '--open', url);
  expect(pairs).toMatchObject({ code: 0, stdout: expect.stringContaining('Quay=1') });
  const json = await run('call', 'browser_navigate', JSON.stringify({ url }), '--json');
  expect(JSON.parse(json.stdout)).toMatchObject({ title: 'Quay', status: 200, text: expect.stringContaining('Moor') });
  const { child, output, exited } = spawnTiller(['call', 'session', '-'], place());
  child.stdin.end('\uFEFF{\r\n  "action": "list"\r\n}\r\n');
  expect([await exited, output.stdout]).toEqual([0, 'No sessions are open.\n']);
});

test.each([
  [['screenshot', 'about:blank', '-o', 'a.gif'], /^invalid_input: --out/],
  [['pdf', 'two words'], /^invalid_input: .*not a URL/],
  [['call', 'fly'], /^not_found: .*browser_navigate/],
  [['call', 'navigate', 'about:blank'], /^invalid_input: Argument 1 has no name/],
  [['call', 'navigate', '{"url": nowhere}'], /^invalid_input: .*"url"/],
  [['call', 'panel_cdp_url'], /^not_found: /],
])('tiller %j fails with its cause', async (args, cause) => {
  expect(await run(...args)).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(cause) });
});

test('a file that cannot be written is a failure', async () => {
  expect(await run('pdf', url, '-o', 'missing/a.pdf')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^storage_failed: /),
  });
});

test.each(['cliBundle', 'listenerBundle', 'runtimeBundle'])(
  "no start loads zod's translations with %s",
  async (name) => {
    expect((await readFile(join(DIST, `${name}.js`), 'utf8')).includes('Ongeldige invoer')).toBe(false);
  },
);
