import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Har } from 'har-format';
import { beforeAll, expect, test } from 'vitest';
import { refOf } from '../support/agent';
import { shootFailures } from '../support/shootFailures';
import { liveView, RESULTS } from '../support/viewer';
import { violationsIn } from '../ui/accessibility';
import { drawerOf, THEMES, type DrawerHost } from './drawer';
import { harProblems } from './harProblems';
import { COOKIE, MARKUP, openShop, ORDER } from './shop';

export const MAX_DRAWN_ROWS = 50;

/** The four views, as they must work in the dashboard and in the editor alike. The tests run in order. */
export function testTheViews(getHost: () => DrawerHost): void {
  let host: DrawerHost;
  let drawer: ReturnType<typeof drawerOf>;
  let shop: Awaited<ReturnType<typeof openShop>>;

  const open = (html: string) => host.call('browser_page', { action: 'open', url: host.site.page(html) });
  const act = (...steps: object[]) => host.call('browser_act', { steps });
  const shoot = (name: string) =>
    host.page.screenshot({ path: join(RESULTS, `views-${host.name}-${name}.png`), animations: 'disabled' });
  const names = async () => (await drawer.rows.locator('.column-main').allInnerTexts()).map((text) => text.trim());
  const step = (name: string, run: () => Promise<void>) =>
    test(name, async () => {
      await run();
      expect(await host.root.locator('.injected').count()).toBe(0);
    });

  shootFailures(shoot);

  beforeAll(async () => {
    host = getHost();
    drawer = drawerOf(host);
    shop = await openShop(host);
    await liveView(host.root).currentTab.getByText('Shop').waitFor();
  });

  step('Network lists each request with its outcome and a timing bar, and filters them', async () => {
    await drawer.show('Network');
    await expect.poll(() => drawer.status.innerText()).toMatch(/^7 requests · .* · 1 failed · 1 refused by policy$/);
    const statuses = await drawer.rows.locator('.column-status').allInnerTexts();
    expect(statuses).toEqual(['200', '200', '201', '200', '302', '404', 'refused']);
    const barOf = (name: string) => drawer.row(name).locator('[data-phase="wait"]').boundingBox();
    expect((await barOf('missing'))!.x).toBeGreaterThan((await barOf('shop.js'))!.x);

    await drawer.filter.fill('FETCH -moved -missing -refused');
    await expect.poll(names).toEqual([expect.stringMatching(/^order/), expect.stringMatching(/^logo/)]);
    await drawer.filter.fill('no such thing');
    await drawer.region.getByText('No request matches the filters').waitFor();
    await drawer.filter.fill('');
    await drawer.choose('Type', 'Scripts');
    await expect.poll(names).toEqual([expect.stringMatching(/^shop\.js/)]);
  });

  step('Network gives the reason for a refusal', async () => {
    await drawer.show('Network');
    await drawer.choose('Status', 'Refused by policy');
    await expect.poll(names).toEqual([expect.stringMatching(/^tracker/)]);
    await drawer.rows.click();
    await expect.poll(() => drawer.details.innerText()).toMatch(/Refused by policy\..*allowedHosts/s);
    expect(host.forbidden.hits).toEqual([]);
  });

  step('Network shows headers, bodies and phases, all as text', async () => {
    await drawer.show('Network');
    await drawer.row('order').click();
    const pageOf = async (name: string) => {
      await drawer.tab(name).click();
      return drawer.details.getByRole('tabpanel', { name }).innerText();
    };
    await expect.poll(() => pageOf('Headers')).toContain('201 Created');
    for (const part of [MARKUP, COOKIE]) expect(await pageOf('Headers')).toContain(part);
    expect(await pageOf('Timing')).toMatch(/Waiting\s+[\d.]+ ms[^]*Total/);
    expect(await pageOf('Response')).toContain(`"id": 12345678901234567890,\n  "note": "${MARKUP}"`);
    expect(await pageOf('Payload')).toContain("Bob's");
    expect(await drawer.copiedBy('Copy Body')).toBe(ORDER);
    await drawer.row('logo.bin').click();
    await expect.poll(() => pageOf('Response')).toContain('A binary body of 4 B');
    await drawer.tab('Headers').click();
  });

  step('a request that is copied as curl reaches the server as the page sent it', async () => {
    await drawer.row('order').click();
    const { stdout } = await promisify(execFile)('sh', ['-c', await drawer.copiedBy('Copy as curl, with Cookies')], {
      env: { PATH: process.env.PATH },
    });
    expect(stdout).toContain('12345678901234567890');
    const [byPage, byCurl] = shop.orders;
    expect(byPage).toMatchObject({ cookie: COOKIE, body: ORDER });
    expect(byCurl).toEqual(byPage);
  });

  step('an export is valid HAR, and holds cookies only when asked to', async () => {
    const exported = async (...toggled: string[]) => {
      await drawer.button('Export HAR…').click();
      for (const label of toggled) await drawer.region.getByLabel(label).click();
      expect(await violationsIn(host.root)).toEqual([]);
      const { name, text } = await host.savedBy(() => drawer.button('Export').click());
      expect(name).toMatch(/^127\.0\.0\.1-\d+\.har$/);
      const har: Har = JSON.parse(text);
      expect(harProblems(har)).toEqual([]);
      return { text, entries: har.log.entries };
    };
    const plain = await exported();
    expect(plain.entries.map(({ response }) => response.status)).toEqual([200, 200, 201, 200, 302, 404, 0]);
    expect(plain.entries[2].request.postData?.text).toBe(ORDER);
    expect(plain.entries[3].response.content).toMatchObject({ text: 'AP/+AQ==', encoding: 'base64' });
    expect(plain.entries[6].comment).toContain('allowedHosts');
    expect(plain.text).not.toContain('abc123');

    await drawer.filter.fill('order');
    const { text, entries } = await exported('Include cookies', 'Include request and response bodies');
    expect(entries.map(({ request }) => request.cookies)).toEqual([[{ name: 'visit', value: 'abc123' }]]);
    expect(text).not.toContain('Bob');
  });

  step('Console lists messages by level, and opens one with its stack', async () => {
    await drawer.show('Console');
    await drawer.row(MARKUP).waitFor();
    for (const [level, message] of [
      ['Debug', 'Starting'],
      ['Info', MARKUP],
      ['Warnings', 'Heavy load'],
    ]) {
      await drawer.choose('Level', level);
      await expect.poll(names).toEqual([expect.stringContaining(message)]);
    }
    await drawer.choose('Level', 'Errors');
    await drawer.row('No card').click();
    await expect.poll(() => drawer.details.innerText()).toMatch(/pay \S+shop\.js:2:\d+\ncheckOut \S+shop\.js:3:\d+/);
    expect(await drawer.copiedBy('Copy Message')).toMatch(/TypeError: No card\n {4}at pay \(/);
  });

  for (const theme of THEMES) {
    step(`no view has an accessibility violation in the ${theme} theme, wide or narrow`, async () => {
      await host.setTheme(theme);
      const wide = host.page.viewportSize()!;
      const check = async (name: string) => {
        await drawer.region.getByText(/^(Loading|Reading)/).waitFor({ state: 'detached' });
        await shoot(`${theme}-${name}`);
        expect(await violationsIn(host.root), name).toEqual([]);
        expect(await drawer.region.evaluate((region) => region.scrollWidth - region.clientWidth), name).toBe(0);
      };
      await drawer.show('Snapshot');
      await drawer.lines.getByText('Rope shop').hover();
      await check('snapshot');
      for (const [view, row] of Object.entries({ Network: 'tracker', Console: 'No card', Activity: 'wait' })) {
        await drawer.show(view);
        await drawer.row(row).last().click();
        await check(view.toLowerCase());
      }
      await host.page.setViewportSize({ width: host.narrowWidth, height: wide.height });
      await check('narrow-details');
      await drawer.show('Network');
      await check('narrow-network');
      await host.page.setViewportSize(wide);
    });
  }

  step('the keyboard alone reaches a view, a row and its details, and comes back', async () => {
    const { keyboard } = host.page;
    const focused = () => host.root.locator(':focus').evaluate((element) => element.ariaLabel ?? element.textContent);
    const tabTo = async (name: string) => {
      const passed = [];
      while (passed.length < 12 && passed.at(-1) !== name) passed.push(await keyboard.press('Tab').then(focused));
      expect(passed.at(-1)).toBe(name);
      return passed;
    };
    await drawer.show('Snapshot');
    await drawer.tab('Snapshot').press('ArrowRight');
    await drawer.row('tracker').waitFor();
    const controls = ['Hide Views', 'Filter Requests', 'Type', 'Status', 'Export HAR…', 'Clear Requests from View'];
    expect(await tabTo('Requests')).toEqual(expect.arrayContaining(controls));
    for (const key of ['Home', 'ArrowDown', 'ArrowDown', 'Enter']) await keyboard.press(key);
    await drawer.details.getByText('201 Created').waitFor();
    await tabTo('Close Details');
    await keyboard.press('Escape');
    await drawer.details.waitFor({ state: 'detached' });
    expect(await focused()).toBe('Requests');
  });

  step("Snapshot is the agent's text, with its cost, and marks the line under the pointer", async () => {
    await open(`<title>Marks</title><body style="margin:0"><h1>&lt;img src=x class=injected></h1>
      <button style="position:absolute;left:640px;top:360px;width:320px;height:180px">Buy</button>
      <p style="position:absolute;left:0;top:180px;width:128px;margin:0">Aside</p>
      <p style="position:absolute;top:3000px">Far below</p>`);
    await drawer.show('Snapshot');
    await drawer.lines.getByText(MARKUP).waitFor();
    const withoutMark = (text: string) => text.replace(/<untrusted-page.*>/, '');
    const agents = await host.call('browser_snapshot');
    expect(withoutMark(await drawer.copiedBy('Copy Snapshot'))).toBe(withoutMark(agents));
    expect(await drawer.status.innerText()).toMatch(new RegExp(`^About \\d\\d tokens · ${agents.length} characters`));

    const mark = host.root.locator('.highlight[data-by="person"]');
    const { canvas } = liveView(host.root);
    /** The mark's left, top and width, in percent of the picture. */
    const place = async () => {
      const [box, picture] = [(await mark.boundingBox())!, (await canvas.boundingBox())!];
      const [x, y] = [(box.x - picture.x) / picture.width, (box.y - picture.y) / picture.height];
      return [x, y, box.width / picture.width].map((share) => Math.round(share * 20) * 5 + 0);
    };
    await drawer.lines.getByText('Buy').hover();
    await expect.poll(place).toEqual([50, 50, 25]);
    await drawer.lines.getByText('Aside').hover();
    await expect.poll(async () => (await place()).slice(0, 2)).toEqual([0, 25]);
    await drawer.lines.getByText('Far below').hover();
    await host.root.locator('.highlight-beyond[data-side="bottom"]').waitFor();
    await drawer.filter.hover();
    await host.root.locator('.highlight-beyond').waitFor({ state: 'detached' });

    await drawer.filter.fill('buy');
    await drawer.region.getByRole('listbox').press('ArrowDown');
    await expect.poll(place).toEqual([50, 50, 25]);
  });

  step('Activity says who called, how long it took and what changed, and holds no password', async () => {
    const form = await open(`<input type="password" aria-label="Password" id="field">
      <p>${'Words that stay as they are. '.repeat(20)}</p>
      <button onclick="this.after('Welcome, ' + field.value + ' &lt;img src=x class=injected>')">Sign in</button>`);
    await drawer.show('Activity');
    const fill = { action: 'fill', ref: refOf(form, 'Password'), value: 'tarred marline' };
    await act(fill, { action: 'click', ref: refOf(form, 'Sign in') });
    const row = drawer.row('click button "Sign in"');
    await expect.poll(() => row.innerText()).toMatch(/\d+(\.\d)? m?s$/);
    expect(await row.locator('.column-caller').innerText()).toBe(host.caller);
    await row.click();
    await drawer.details.getByText(`Welcome, ••• ${MARKUP}`).waitFor();
    expect(await drawer.details.innerText()).toContain('fill textbox "Password" •••');
    expect(await drawer.region.innerHTML()).not.toMatch(/tarred|marline/);

    await act({ action: 'click', ref: 'e99999' });
    await drawer.choose('Outcome', 'Failed');
    await expect.poll(names).toEqual([expect.stringMatching(/^stale_ref.*click e99999/s)]);
  });

  step('Console draws only the rows in view of 10,000, and reaches them all', async () => {
    await open(
      `<link rel="icon" href="data:,"><script>for (let n = 1; n <= 10000; n++) console.log('Line', n)</script>`,
    );
    await drawer.show('Console');
    await expect.poll(() => drawer.status.innerText(), { timeout: 45_000 }).toBe('10,000 messages');
    await drawer.row('Line 10000').waitFor();
    expect(await drawer.table.getAttribute('aria-rowcount')).toBe('10001');
    await drawer.table.evaluate((table) => (table.scrollTop = table.scrollHeight / 2));
    await drawer.row('Line 5003').waitFor();
    expect(await drawer.rows.count()).toBeLessThan(MAX_DRAWN_ROWS);
    await drawer.table.press('Home');
    await expect.poll(async () => (await names())[0]).toMatch(/Line 1$/);
    await drawer.filter.fill('7777');
    await expect.poll(() => drawer.status.innerText()).toBe('1 of 10,000 messages');
  });
}
