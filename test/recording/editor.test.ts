import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openWorkbench } from '../editor/workbench';
import { shootFailures } from '../support/shootFailures';
import { startSite } from '../support/site';

const SLOW = { timeout: 120_000 };
const BUGGY = `redeem.onclick = () => fetch('/voucher?v=1', { method: 'POST' });\ntotal.onclick = () => window.basket.sum;\n`;

let editor: Awaited<ReturnType<typeof openWorkbench>>;
let site: Awaited<ReturnType<typeof startSite>>;
const script = () => join(editor.root, 'shop.js');
shootFailures((name) => editor.shoot(name));

/** Replaces the open file's text and saves it, as the editor does. */
async function save(text: string) {
  await writeFile(script(), text);
  await editor.driver.call('showFile', script());
  await expect.poll(() => editor.driver.call('activeText'), SLOW).toBe(text);
  await editor.driver.call('command', 'workbench.action.files.save');
}

beforeAll(async () => {
  site = await startSite();
  editor = await openWorkbench({});
  await writeFile(script(), BUGGY);
  site.route('/shop.js', (_request, response) => response.end(readFileSync(script())));
  site.route('/voucher', ({ url }, response) => response.writeHead(url?.endsWith('v=2') ? 200 : 422).end());
  const url = site.page(`<title>Shop</title><h1>Shop</h1><input type="password" aria-label="Code">
    <button id="redeem">Redeem</button><button id="total">Total</button><script src="/shop.js"></script>`);
  await Promise.all([editor.load(), editor.page.getByRole('button', { name: /^Yes, I trust/ }).click()]);
  const opened = editor.rest('browser_navigate', { url });
  await editor.toast(new URL(site.origin).host).getByRole('button', { name: 'Allow for This Workspace' }).click();
  await opened;
  const steps = [
    { action: 'fill', text: 'Code', value: 'autumn' },
    { action: 'click', text: 'Redeem' },
    { action: 'click', text: 'Total' },
  ];
  await editor.rest('browser_act', { steps });
  await editor.rest('browser_session', { action: 'close' });
}, 240_000);

afterAll(async () => {
  await editor?.close();
  site?.close();
});

test('Save Run as Test opens the test of a session that has closed', SLOW, async () => {
  await editor.runCommand('Tiller: Save Run as Test');
  await editor.toast('It reads TILLER_SECRET_CODE from the environment.').waitFor();
  expect(await editor.driver.call('activeText')).toContain("await page.getByLabel('Code').fill(secret('CODE'));");
  await editor.shoot('run-as-test');
  await editor.driver.call('command', 'workbench.action.revertAndCloseActiveEditor');
  await editor.driver.call('command', 'notifications.clearAll');
});

test('an exported run is replayed on each save, which says what changed', SLOW, async () => {
  const { page } = editor;
  const status = page.locator('[id="tiller.tiller.replay"]');
  const input = page.locator('.quick-input-box input');
  await editor.runCommand('Tiller: Export Run');
  await expect.poll(() => input.inputValue(), SLOW).toMatch(/run\.tiller\.json$/);
  await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await expect.poll(() => editor.driver.call('activeText'), SLOW).toContain('"format": "tiller-run"');

  await editor.runCommand('Tiller: Replay on Save');
  await page.locator('.quick-input-list').getByText('4 steps · closed').waitFor();
  await editor.shoot('replay-picker');
  await editor.pick('run.tiller.json');
  await page.getByText('The run needs a value for CODE.').first().waitFor();
  await input.fill('autumn');
  await input.press('Enter');
  await status.getByText('Replay on Save').waitFor();

  const mended = BUGGY.replace('v=1', 'v=2').replace('basket.sum', 'basket?.sum');
  await save(mended);
  await editor.toast('Step 3: POST /voucher was 422, now 200. Step 4: exception gone').waitFor();
  await status.getByText('Replay: 2 faults gone').click();
  await page.locator('.part.panel').getByText('Saved shop.js').waitFor();
  await editor.shoot('replay-mended');

  await save(`${mended}total.remove();\n`);
  await editor.toast('The page has no button "Total"').waitFor();
  await status.getByText('Replay: stops at step 4').waitFor();
  await editor.shoot('replay-broken');
  await editor.runCommand('Tiller: Stop Replay on Save');
  await status.waitFor({ state: 'detached' });
});
