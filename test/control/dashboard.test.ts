import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { refOf, useAgent } from '../support/agent';
import { launchViewer, liveView, RESULTS } from '../support/viewer';
import { violationsIn } from '../ui/accessibility';
import { logIn, LOGIN_LEAK, serveLogin } from './loginSite';

const agent = useAgent();
let viewer: Browser;
let page: Page;
let view: ReturnType<typeof liveView>;

const WIDE = { width: 1000, height: 640 };
const PHONE = { width: 360, height: 640 };
const challenge = (action: string, input: object = {}) => agent.call('browser_challenge', { action, ...input });
const bar = () => page.getByRole('region', { name: 'Control' });

/** Checks and pictures the dashboard as it is now, on a dark phone and in a light window. */
async function review(name: string) {
  for (const [colorScheme, size] of [
    ['dark', PHONE],
    ['light', WIDE],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    expect(await violationsIn(page)).toEqual([]);
    expect(await bar().evaluate(({ scrollWidth }) => scrollWidth)).toBeLessThanOrEqual(size.width);
    await page.screenshot({ path: join(RESULTS, `handoff-${name}-${colorScheme}.png`) });
  }
}

beforeAll(async () => void (viewer = await launchViewer()));
afterAll(() => viewer.close());

beforeEach(async () => {
  page = await viewer.newPage({ viewport: WIDE });
  view = liveView(page);
  await page.goto(agent.runtime.dashboardUrl);
});

afterEach(async () => {
  await page.close();
  await Promise.all(agent.runtime.sessions.all.flatMap(({ tabs }) => tabs.map((tab) => tab.close())));
});

test('the agent asks, the person logs in, and the agent goes on', async () => {
  const replies = [await agent.call('browser_navigate', { url: serveLogin(agent.site) })];
  expect(replies[0]).toContain('The page shows a login form');
  await view.canvas.click();
  await bar().getByText('Take over to use this page.').waitFor();

  await challenge('handoff', { reason: 'Please sign in, so that I can read your orders.' });
  await bar().getByText('needs you: Please sign in').waitFor();
  await expect.poll(() => page.title()).toContain('An agent needs you');
  await review('asking');
  await view.takeOver();
  await review('held');
  await logIn(view, page);
  await view.handBack();

  const outcome = await challenge('wait');
  expect(outcome).toMatch(/has handed it back[^]*# Your account\nSigned in as \[withheld\]/);
  expect(await agent.act({ action: 'click', ref: refOf(outcome, 'Show orders') })).toContain('Order 1001');
  await bar().getByText('Watching').waitFor();
  replies.push(outcome, await agent.call('browser_inspect', { kind: 'network' }));
  const logs = [agent.runtime.logLines, agent.runtime.pipeline.activity.calls.after(0)];
  expect(JSON.stringify([replies, logs])).not.toMatch(LOGIN_LEAK);
});

test('a request stays on its own tab, an agent’s words stay text, and the person may decline', async () => {
  await agent.open('<title>Checkout</title><h1>Checkout</h1>');
  const [{ id: tab }] = agent.runtime.sessions.all.at(-1)!.tabs;
  await challenge('handoff', { reason: 'Confirm <b>this</b>' });
  await agent.call('browser_page', { action: 'open', url: agent.site.page('<title>News</title><h1>News</h1>') });
  await challenge('notify', { reason: `Your report is at https://example.test/${'long'.repeat(30)}` });
  await bar().getByText('An agent needs you in another tab: Checkout').waitFor();
  await bar().getByText('says: Your report').waitFor();
  expect(await bar().innerText()).not.toContain('Confirm');
  await review('elsewhere');

  await view.button('Dismiss Message').click();
  await view.button('Show Tab').click();
  await bar().getByText('Confirm <b>this</b>').waitFor();
  await view.button('Decline').press('Enter');
  expect(await challenge('wait', { tab })).toContain('The person declined');
  await expect.poll(() => bar().innerText()).toMatch(/^Watching/);
});

test('a long title is cut short, and a button that goes away leaves the focus in the bar', async () => {
  await agent.open(`<title>${'Checkout '.repeat(100)}</title><h1>Checkout</h1>`);
  await challenge('handoff', { reason: 'Confirm' });
  await challenge('notify', { reason: 'It is urgent' });
  await agent.call('browser_page', { action: 'open', url: agent.site.page('<h1>News</h1>') });
  expect(await bar().getByText('in another tab').innerText()).toMatch(/tab: Checkout.{1,50}…$/);
  for (const name of ['Show Tab', 'Dismiss Message', 'Decline']) {
    await view.button(name).press('Enter');
    await view.button(name).waitFor({ state: 'detached' });
    expect(await bar().evaluate((element) => element.matches(':focus-within')), name).toBe(true);
  }
});

test('the reason stays on show in a popup of the held tab', async () => {
  const popup = agent.site.page('<title>Provider</title><h1>Provider</h1>');
  await agent.open(`<title>Shop</title>Page<script>onclick = () => open('${popup}')</script>`);
  await challenge('handoff', { reason: 'Use the work account' });
  await bar().getByText('Use the work account').waitFor();
  await view.takeOver();
  await view.canvas.click();
  await view.currentTab.getByText('Provider').waitFor();
  expect(await bar().innerText()).toContain('You have this tab. Use the work account');
});
