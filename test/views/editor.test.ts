import { readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { openWorkbench } from '../editor/workbench';
import { startSite } from '../support/site';
import type { DrawerHost } from './drawer';
import { testTheViews } from './inEveryHost';

const THEME_NAMES = { light: 'Light Modern', dark: 'Dark Modern', 'high-contrast': 'Default High Contrast' };

let editor: Awaited<ReturnType<typeof openWorkbench>>;
let host: DrawerHost;

async function savedBy(start: () => Promise<void>) {
  await start();
  const field = editor.page.locator('.quick-input-box input');
  const ok = editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' });
  await ok.waitFor();
  await expect.poll(() => field.inputValue()).toMatch(/\.har$/);
  const name = basename(await field.inputValue());
  await ok.click();
  await editor.toast(name).waitFor();
  await editor.driver.call('command', 'notifications.clearAll');
  const text = await readFile(join(editor.root, name), 'utf8');
  await rm(join(editor.root, name));
  return { name, text };
}

beforeAll(async () => {
  const [site, forbidden] = await Promise.all([startSite(), startSite()]);
  editor = await openWorkbench({});
  const { page, panel, driver } = editor;
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await Promise.all([editor.load(), page.getByRole('button', { name: /^Yes, I trust/ }).click()]);
  await driver.call('command', 'workbench.action.closeSidebar');
  await editor.runCommand('Tiller: Show Live View');
  await panel.getByText('No page is open').waitFor();
  const allowed = editor.rest('browser_navigate', { url: site.page('<title>Start</title>') });
  await editor.toast(new URL(site.origin).host).getByRole('button', { name: 'Allow for This Workspace' }).click();
  await allowed;
  host = {
    name: 'editor',
    page,
    root: panel,
    site,
    forbidden,
    caller: 'REST (agent)',
    narrowWidth: 440,
    call: editor.rest,
    savedBy,
    async setTheme(theme) {
      await driver.call('setting', 'workbench.colorTheme', THEME_NAMES[theme]);
      await panel.locator(`body.vscode-${theme}`).waitFor();
    },
  };
}, 240_000);

afterAll(async () => {
  await editor?.close();
  host?.site.close();
  host?.forbidden.close();
});

describe("the views in the editor's panel", { timeout: 120_000 }, () => testTheViews(() => host));
