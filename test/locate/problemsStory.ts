import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { clearWindow, editor, shop } from '../editor/shopWindow';
import { violationsIn } from '../ui/accessibility';
import { drawerOf } from '../views/drawer';
import { editFile } from './support/project';
import { BUGS } from './support/shop';

const problems = async (): Promise<string[]> => (await editor.driver.call('problems')).sort();
const cursor = (): Promise<string> => editor.driver.call('cursor');
const steps = (text: string) => [
  { action: 'wait', value: text },
  { action: 'click', text },
];
const click = (text: string) => editor.rest('browser_act', { steps: steps(text) });
const THROWN = `${BUGS.thrown} TypeError: Cannot read properties of undefined (reading 'percent')`;
const REFUSED = `${BUGS.request} POST /api/orders failed: HTTP 422 {"error":"items is required"}`;

export function problemsStory() {
  beforeAll(async () => {
    await clearWindow();
    await editor.runCommand('Tiller: Show Live View');
    await editor.view.currentTab.waitFor();
  });

  test('faults appear in Problems on their lines, once each', async () => {
    for (const button of ['Apply coupon', 'Apply coupon', 'Check out']) await click(button);
    await expect.poll(problems).toEqual([REFUSED, THROWN]);
  });

  test("a message's source, its stack and a request's initiator open the file beside the panel", async () => {
    const drawer = drawerOf({ page: editor.page, root: editor.panel });
    await drawer.show('Console');
    const row = drawer.row('percent').first();
    await row.getByRole('button', { name: 'pricing.js:5' }).click();
    await expect.poll(cursor).toBe(`${BUGS.thrown}:24`);

    await row.getByText('percent').click();
    await drawer.details.getByRole('button', { name: BUGS.thrownFrom }).click();
    await expect.poll(cursor).toContain(BUGS.thrownFrom);
    await drawer.details
      .getByText(/\d+ library frames/)
      .first()
      .waitFor();
    expect(await violationsIn(editor.panel)).toEqual([]);
    await editor.shoot('source-stack');

    await drawer.show('Network');
    await drawer.filter.fill('orders');
    await drawer.row('orders').click();
    await drawer.details.getByRole('button', { name: BUGS.request }).click();
    await expect.poll(cursor).toContain(BUGS.request);
    await editor.driver.call('command', 'workbench.actions.view.problems');
    await editor.page.locator('.markers-panel').getByText('items is required').waitFor();
    await editor.shoot('source-problems');
  });

  test('a hot update clears the problems of the file that was mended', async () => {
    await editFile(join(editor.root, 'src/pricing.js'), (text) =>
      text.replace('coupon.percent', '(coupon?.percent ?? 0)'),
    );
    await expect.poll(problems).toEqual([REFUSED]);
  });

  test('a reload clears what it no longer shows, and closing the session clears the rest', async () => {
    await editor.rest('browser_navigate', { url: shop.url });
    await expect.poll(problems).toEqual([]);
    await click('Check out');
    await expect.poll(problems).toEqual([REFUSED]);
    await editor.rest('browser_session', { action: 'close' });
    await expect.poll(problems).toEqual([]);
  });
}
