import { readFile } from 'node:fs/promises';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { editor } from '../editor/shopWindow';
import { lineOf } from '../locate/support/shop';
import { violationsIn } from '../ui/accessibility';

const SLOW = { timeout: 60_000 };

/** Starts the picker from the palette, and picks the button. */
async function pickCouponButton() {
  const place = /at (\d+),(\d+)/.exec(await editor.rest('browser_inspect', { kind: 'layout', text: 'Apply coupon' }))!;
  await editor.runCommand('Tiller: Pick an Element');
  const layer = editor.panel.getByRole('application');
  await layer.waitFor();
  await layer.click(await editor.view.at(Number(place[1]) + 20, Number(place[2]) + 10));
  const menu = editor.panel.getByRole('dialog', { name: 'Picked element' });
  await menu.getByText(`Cart · ${lineOf('src/Cart.jsx', 'Apply coupon')}`).waitFor();
  return menu;
}

export function pickerStory() {
  test('a picked element opens at its tag, and is not clicked', { timeout: 180_000 }, async () => {
    const menu = await pickCouponButton();
    for (const [theme, kind] of [
      ['Default Light Modern', 'light'],
      ['Default Dark Modern', 'dark'],
    ]) {
      await editor.driver.call('setting', 'workbench.colorTheme', theme);
      await editor.panel.locator(`body.vscode-${kind}`).waitFor();
      expect(await violationsIn(editor.panel)).toEqual([]);
      await editor.shoot(`picker-${kind}`);
    }
    await menu.getByRole('button', { name: 'Open Source' }).click();
    await expect.poll(() => editor.driver.call('cursor'), SLOW).toBe(`${lineOf('src/Cart.jsx', 'Apply coupon')}:7`);
    expect(await editor.driver.call('problems')).toEqual([]);
  });

  test('it goes to the clipboard with its source and styles', { timeout: 180_000 }, async () => {
    await (await pickCouponButton()).getByRole('button', { name: 'Copy', exact: true }).click();
    const expected = /button "Apply coupon" \[e\d+\][^]*function applyCoupon[^]*src\/shop.css:\d+:1 \| .cart button/;
    await expect.poll(() => editor.driver.call('clipboard'), SLOW).toMatch(expected);
  });

  test('it is attached to the chat, and says where its picture is', { timeout: 180_000 }, async () => {
    await (await pickCouponButton()).getByRole('button', { name: 'Add to Chat' }).click();
    const attachments = editor.page.locator('.chat-attached-context');
    await attachments.getByText('element.txt').waitFor();
    await editor.shoot('picker-chat');
    await attachments.getByText('element.txt').click();
    const attached = (): Promise<string> => editor.driver.call('activeText');
    await expect.poll(attached, SLOW).toMatch(/button "Apply coupon"[^]*Its picture: /);
    const picture = PNG.sync.read(await readFile(/Its picture: (.*)/.exec(await attached())![1]!));
    expect(picture.width).toBeGreaterThan(2 * picture.height);
  });
}
