import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { drawerOf } from '../views/drawer';
import { box, useLiveDashboard } from './liveDashboard';

const { agent, watch } = useLiveDashboard();

const focusIn = (page: Page) =>
  expect.poll(() => page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.className));

test('the keyboard goes into a popup of a held tab, and comes back when that closes', async () => {
  const popup = agent.site.page(`<title>Popup</title><script>onkeyup = ({ key }) => key === 'q' && close()</script>`);
  const { page, click, sees } = await watch(
    `<title>Shop</title><script>onclick = () => open('${popup}'); onkeydown = ({ key }) => log(key)</script>`,
  );
  await click(100, 100);
  await focusIn(page).toMatch(/^Live page: Popup/);
  await page.keyboard.press('q');
  await focusIn(page).toMatch(/^Live page: Shop/);
  await page.keyboard.press('z');
  await sees('z');
});

test('closing a tab leaves the focus on the next, and closing the last in the address bar', async () => {
  const { page, view } = await watch('<title>One</title>', { hold: false });
  await agent.call('browser_page', { action: 'open', url: agent.site.page('<title>Two</title>') });
  await view.button('Close Two').press('Enter');
  await page.locator(':focus').getByText('One').waitFor();
  await view.button('Close One').press('Enter');
  await focusIn(page).toBe('Address');
});

test('keys that were meant for a page that has gone do not go to the address bar', async () => {
  const { page, click } = await watch('<title>One</title>');
  await click(100, 100);
  await agent.runtime.sessions.all[0].tabs[0].close();
  await focusIn(page).toBe('stage');
});

test('an open prompt has the keyboard after a reload, and gives it to the page', async () => {
  const { page, click, sees } = await watch(
    `<title>Shop</title><button ${box(20, 20)} onclick="log('answer', prompt('Name?', 'nobody'))">Ask</button>`,
  );
  await click(100, 40);
  await focusIn(page).toBe('Answer');
  await page.reload();
  await focusIn(page).toBe('Answer');
  await page.keyboard.type('Ada\n');
  await sees('answer Ada');
  await focusIn(page).toMatch(/^Live page: Shop/);
});

test('an address gives the keyboard to its page, and a button that disables itself keeps it', async () => {
  const { page, view } = await watch('<title>One</title>');
  await view.enter(agent.site.page('<title>Two</title>'));
  await focusIn(page).toMatch(/^Live page: Two/);
  await view.button('Back').click();
  await view.currentTab.getByText('One').waitFor();
  await view.button('Forward').click();
  await expect.poll(() => view.button('Forward').isDisabled()).toBe(true);
  await focusIn(page).toBe('Forward');
});

test('the focus stays in the drawer when its view follows the agent to another tab', async () => {
  const { page } = await watch('<title>One</title>', { hold: false });
  const drawer = drawerOf({ page, root: page });
  await drawer.show('Network');
  await drawer.filter.focus();
  await agent.call('browser_page', { action: 'open', url: agent.site.page('<title>Two</title>') });
  await drawer.tab('Network').and(page.locator(':focus')).waitFor();
});
