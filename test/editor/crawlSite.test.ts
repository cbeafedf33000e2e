import { mkdir, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { linksTo, siteOf } from '../crawl/crawling';
import { shootFailures } from '../support/shootFailures';
import { openWorkbench } from './workbench';

let editor: Awaited<ReturnType<typeof openWorkbench>>;

beforeAll(async () => {
  editor = await openWorkbench({});
  await editor.presetSettings({ 'tiller.allowedHosts': ['127.0.0.1'] });
  await Promise.all([editor.load(), editor.page.getByRole('button', { name: /^Yes, I trust/ }).click()]);
  await editor.driver.call('command', 'workbench.action.closeAllEditors');
}, 240_000);

shootFailures((name) => editor.shoot(name));
afterAll(() => editor?.close());

async function answer(prompt: string, text: string) {
  await editor.page.locator('.quick-input-message', { hasText: prompt }).waitFor();
  const input = editor.page.locator('.quick-input-box input');
  await input.fill(text);
  await input.press('Enter');
}

test("a person's crawl shows progress, and what it read before Cancel is saved in the workspace", async () => {
  const site = await siteOf({ '/': linksTo('/Guide', '/gone', '/slow'), '/Guide': 'How to steer.' });
  site.route('/slow', () => undefined);
  const folder = join(editor.root, 'manual');
  await mkdir(folder);
  await writeFile(join(folder, '002-guide.md'), 'Mine');
  await symlink(editor.dataDir, join(editor.root, 'out'));

  await editor.runCommand('Tiller: Crawl a Site');
  await answer('The page to start at', site.origin);
  await editor.pick('Up to 25 pages');
  await answer('A folder of the workspace', 'out/pages');
  await editor.shoot('crawl-folder');
  await answer('leads outside the allowed folders', 'manual');
  const progress = editor.toast('Crawling 127.0.0.1');
  await progress.getByText('2 of 3 pages, 1 error').waitFor();
  await editor.shoot('crawl-progress');
  await progress.getByRole('button', { name: 'Cancel' }).click();

  await editor.toast('Saved 2 pages in manual. 1 could not be read. The crawl was cancelled.').waitFor();
  await editor.page.getByRole('tab', { name: '001-index.md' }).waitFor();
  await editor.shoot('crawl-saved');
  expect((await readdir(folder)).sort()).toEqual(['001-index.md', '002-guide.2.md', '002-guide.md']);
  expect(await readFile(join(folder, '002-guide.2.md'), 'utf8')).toContain('How to steer.');
  expect(await readFile(join(folder, '002-guide.md'), 'utf8')).toBe('Mine');
}, 180_000);

test("an agent's crawl shows too, and the agent learns that the person cancelled it", async () => {
  const site = await siteOf({});
  site.route('/', () => undefined);
  await editor.rest('browser_crawl', { url: site.origin });
  await editor.toast('is crawling 127.0.0.1').getByRole('button', { name: 'Cancel' }).click();
  expect(await editor.rest('browser_crawl', { waitMs: 40_000 })).toContain('The person watching cancelled it.');
}, 120_000);
