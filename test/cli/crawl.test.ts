import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { linksTo, siteOf, SLOW } from '../crawl/crawling';
import { runTiller, spawnTiller } from '../support/tillerProcess';

let cwd: string;
beforeAll(async () => void (cwd = await mkdtemp(join(tmpdir(), 'tiller-test-'))));
afterAll(() => rm(cwd, { recursive: true, force: true }));
const setUp = () => ({ cwd, dataDir: join(cwd, 'data'), env: { TILLER_ALLOWED_HOSTS: '127.0.0.1' } });

test('prints the pages for people, and its progress apart', async () => {
  const { origin } = await siteOf({ '/': linksTo('/a', '/b'), '/a': 'Ahoy', '/b': '' });
  const { code, stdout, stderr } = await runTiller(
    ['crawl', origin.slice('http://'.length), '--exclude', '/b'],
    setUp(),
  );
  expect(stdout).toContain(`\n---\n\n<${origin}/a>\n\n# /a\n\nAhoy\n`);
  expect(stderr).toBe(`1 ${origin}/\n2 ${origin}/a\nRead 2 pages, with 0 errors. Skipped: 1 pattern.\n`);
  expect(code).toBe(0);
});

test('exits 2 if some pages failed, and 1 if the first did', async () => {
  const { origin } = await siteOf({ '/': linksTo('/gone') });
  const partial = await runTiller(['crawl', origin, '--json'], setUp());
  const expected = { state: 'completed', pages: [{ title: 'Title of /' }], errors: [{ url: `${origin}/gone` }] };
  expect([partial.code, JSON.parse(partial.stdout)]).toMatchObject([2, expected]);
  const failed = await runTiller(['crawl', `${origin}/gone`, '--json'], setUp());
  expect([failed.code, JSON.parse(failed.stdout).error.code]).toEqual([1, 'navigation_failed']);
});

test('Ctrl+C ends it, and keeps the files that it has saved', async () => {
  const site = await siteOf({ '/': linksTo('/slow') });
  site.route('/slow', () => undefined);
  const { child, output, exited } = spawnTiller(['crawl', site.origin, '--out', 'saved/site'], setUp());
  await expect.poll(() => output.stderr, SLOW).toContain('1 http');
  child.kill('SIGINT');
  expect(await exited).toBe(130);
  expect(await readdir(join(cwd, 'saved/site'))).toEqual(['001-index.md']);
  expect(await readFile(join(cwd, 'saved/site/001-index.md'), 'utf8')).toContain('# /\n');
});

test('a path may start with ~, which not every shell expands', async () => {
  const { origin } = await siteOf({ '/': 'Ahoy' });
  const run = (...args: string[]) => runTiller(args, setUp());
  const here = `~/${relative(homedir(), cwd)}`;
  await writeFile(join(cwd, 'empty.txt'), '');
  const [crawled, replayed, executed] = await Promise.all([
    run('crawl', origin, `--out=${here}/pages`),
    run('replay', `${here}/empty.txt`),
    run('exec', `--file=${here}/empty.txt`),
  ]);
  expect.soft(crawled.stdout).toBe(`${join(cwd, 'pages', '001-index.md')}\n`);
  expect.soft(replayed.stderr).toContain(`${join(cwd, 'empty.txt')} is empty`);
  expect.soft(executed.stderr).toContain('Pass --allow-execute');
});
