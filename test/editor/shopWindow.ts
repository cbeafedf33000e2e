import { afterAll, beforeAll } from 'vitest';
import { startShop } from '../locate/support/shop';
import { shootFailures } from '../support/shootFailures';
import { openWorkbench } from './workbench';

export let editor: Awaited<ReturnType<typeof openWorkbench>>;
export let shop: Awaited<ReturnType<typeof startShop>>;

/** One trusted window with the shop as its project, and the shop's page open in the agent's tab. */
export function useShopWindow() {
  beforeAll(async () => {
    editor = await openWorkbench({});
    await editor.presetSettings({ 'tiller.allowedHosts': ['127.0.0.1'], 'chat.disableAIFeatures': false });
    shop = await startShop(editor.root, 'dev');
    await Promise.all([editor.load(), editor.page.getByRole('button', { name: /^Yes, I trust/ }).click()]);
    await clearWindow();
    await editor.rest('browser_navigate', { url: shop.url });
    await editor.rest('browser_act', { steps: [{ action: 'wait', value: 'Apply coupon', timeoutMs: 25_000 }] });
  }, 300_000);

  shootFailures((name) => editor.shoot(name));

  afterAll(async () => {
    await editor?.close();
    await shop?.close();
  });
}

export async function clearWindow() {
  for (const command of ['closeSidebar', 'closeAuxiliaryBar', 'closePanel', 'closeAllEditors', 'closeAllGroups']) {
    await editor.driver.call('command', `workbench.action.${command}`);
  }
}
