import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { useAgent } from '../support/agent';
import { launchViewer, RESULTS } from '../support/viewer';
import { violationsIn } from '../ui/accessibility';
import { drawerOf } from '../views/drawer';
import { BUGS, startShop } from './support/shop';

const agent = useAgent();

test('the dashboard shows mapped frames, unfolds library ones, and copies a position', async () => {
  const [shop, viewer] = await Promise.all([startShop(agent.runtime.root, 'build'), launchViewer()]);
  onTestFinished(() => viewer.close().finally(shop.close));
  await agent.call('browser_navigate', { url: shop.url });
  await agent.act({ action: 'click', text: 'Apply coupon' });
  const permissions = ['clipboard-read', 'clipboard-write'];
  const page = await viewer.newPage({ viewport: { width: 1100, height: 760 }, permissions });
  await page.goto(agent.runtime.dashboardUrl);
  const drawer = drawerOf({ page, root: page });
  await drawer.show('Console');
  await drawer.row('pricing.js:5').getByText('percent').click();
  await drawer.details.getByRole('button', { name: BUGS.thrown }).click();
  await drawer.details.getByText('Copied').waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(new RegExp(`^${BUGS.thrown}:\\d+$`));

  expect(await drawer.details.innerText()).not.toContain('react-dom');
  await drawer.details.getByText(/\d+ library frames/).click();
  expect(await drawer.details.innerText()).toContain('react-dom-client.production.js:');
  expect(await violationsIn(page)).toEqual([]);
  await page.screenshot({ path: join(RESULTS, 'dashboard-source-stack.png') });

  await page.keyboard.press('Escape');
  await page.setViewportSize({ width: 380, height: 760 });
  expect(await drawer.row('pricing.js:5').getByText('pricing.js:5').isVisible()).toBe(true);
  await page.screenshot({ path: join(RESULTS, 'dashboard-source-narrow.png') });
});
