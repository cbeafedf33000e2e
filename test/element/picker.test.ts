import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { PERSON } from '../../src/protocol/caller';
import type { PanelResult } from '../../src/protocol/uiCommands';
import { refOf } from '../support/agent';
import { violationsIn } from '../ui/accessibility';
import { box, useLiveDashboard } from '../ui/liveDashboard';

const { agent, watch } = useLiveDashboard();
const permissions = ['clipboard-read', 'clipboard-write'];
const PAGE = `<style>.buy { background: red }</style>
  <nav ${box(0, 0, 600, 200)}>
    <button class="buy" ${box(20, 20)}>Buy</button><input id="note" aria-label="Note" ${box(20, 100)}>
  </nav>
  <script>for (const type of ['mousemove', 'pointerdown', 'click', 'keydown']) addEventListener(type, () => log(type))</script>`;

test.each([
  ['a page that is only watched', { hold: false }, 'light'],
  ["another site's frame in a held tab", { inFrame: true }, 'dark'],
] as const)(
  'in %s, an element is highlighted and copied, and the page gets no event',
  async (_name, how, colorScheme) => {
    const { page, at, click, logged, snapshot, shoot } = await watch(PAGE, {
      ...how,
      device: { permissions, colorScheme },
    });
    const pick = async () => {
      await page.getByRole('button', { name: 'Pick an Element' }).click();
      await page.getByRole('application').waitFor();
      await page.mouse.move(...(await at(60, 40)));
      await expect.poll(() => page.locator('.pick-status').innerText()).toBe('button.buy 200 × 40');
    };
    await pick();
    const [left, top] = await at(20, 20);
    expect(await page.locator('[data-by=picker]').boundingBox()).toMatchObject({
      x: expect.closeTo(left, 0),
      y: expect.closeTo(top, 0),
    });
    expect(await violationsIn(page)).toEqual([]);
    await shoot(`picker-pointing-${colorScheme}`);

    await click(60, 40);
    const menu = page.getByRole('dialog', { name: 'Picked element' });
    await expect.poll(() => menu.getByRole('button').allInnerTexts()).toEqual(['Copy', 'Copy Picture']);
    expect(await violationsIn(page)).toEqual([]);
    await shoot(`picker-picked-${colorScheme}`);
    await page.keyboard.press('Enter');
    await menu.waitFor({ state: 'detached' });
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    expect(copied).toMatch(
      /<untrusted-page url=.*\n<button.buy> button "Buy" [^]*keydown on window[^]*\.buy \{ background: red \}/,
    );
    expect(refOf(copied, 'Buy')).toBe(refOf(snapshot, 'Buy'));

    await pick();
    await click(60, 40);
    await menu.getByRole('button', { name: 'Copy Picture' }).click();
    await menu.waitFor({ state: 'detached' });
    const bytes = await page.evaluate(async () => {
      const [item] = await navigator.clipboard.read();
      return [...new Uint8Array(await (await item!.getType('image/png')).arrayBuffer())];
    });
    const { width, height, data } = PNG.sync.read(Buffer.from(bytes));
    const pixel = 4 * (20 * width + 20);
    expect([width, height, ...data.subarray(pixel, pixel + 3)]).toEqual([216, 56, 255, 0, 0]);
    expect(logged.filter((type) => type !== 'mousemove')).toEqual([]);
  },
);

test('the keyboard walks the page, and Escape gives the focus back', async () => {
  const { page, at, logged } = await watch(PAGE, { hold: false });
  const toggle = page.getByRole('button', { name: 'Pick an Element' });
  const shows = (tag: string) => expect.poll(() => page.locator('.pick-status code').innerText()).toBe(tag);
  await toggle.press('Enter');
  await page.getByRole('application').waitFor();
  await page.mouse.move(...(await at(60, 40)));
  await shows('button.buy');
  for (const [key, tag] of [
    ['ArrowRight', 'input#note'],
    ['ArrowUp', 'nav'],
    ['ArrowDown', 'button.buy'],
  ]) {
    await page.keyboard.press(key!);
    await shows(tag!);
  }
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByText('button "Buy"').waitFor();
  await page.keyboard.press('Escape');
  await expect.poll(() => toggle.getAttribute('aria-pressed')).toBe('false');
  await expect.poll(() => toggle.evaluate((button) => button === document.activeElement)).toBe(true);
  expect(logged).toEqual([]);
});

test('on a phone that shrinks a scrolled page, the point and the picture are of the same element', async () => {
  await agent.open(
    `<body style="margin: 0; height: 5000px"><p id="far" ${box(700, 1100)}></p><style>p { margin: 0; background: red }</style>`,
  );
  await agent.call('browser_emulate', { device: 'iPhone SE' });
  await agent.call('browser_evaluate', { expression: 'scrollTo(0, 1000)' });
  const [tab] = agent.runtime.sessions.all[0]!.tabs;
  const asPerson = async <Name extends 'panel_point_at' | 'panel_element'>(name: Name, input: object) =>
    (await agent.runtime.pipeline.run(PERSON, name, { session: tab!.session.id, tab: tab!.id, ...input }))
      .data as PanelResult<Name>;
  const { element } = await asPerson('panel_point_at', { at: { x: 750, y: 120 } });
  expect(element).toMatchObject({ tag: 'p#far', box: { x: 700, y: expect.closeTo(100, 0) } });
  const { brief } = await asPerson('panel_element', { key: element!.key });
  const { width, data } = PNG.sync.read(Buffer.from(brief.picture!, 'base64'));
  const pixel = 4 * (28 * width + 100);
  expect([width, ...data.subarray(pixel, pixel + 3)]).toEqual([216, 255, 0, 0]);
});

test("what the person typed is not in what they pass on, and an agent cannot use the picker's commands", async () => {
  const echo = `<input ${box(20, 20)} oninput="out.textContent = 'a '.repeat(20) + value; log(value)"><p id="out" ${box(20, 100)}></p>`;
  const { page, click, sees } = await watch(echo, { device: { permissions } });
  await click(60, 40);
  await page.keyboard.type('swordfish-42');
  await sees('swordfish-42');
  await page.getByRole('button', { name: 'Pick an Element' }).click();
  await page.getByRole('application').waitFor();
  await click(60, 130);
  await page.getByRole('button', { name: 'Copy', exact: true }).click();
  await page.getByRole('dialog', { name: 'Picked element' }).waitFor({ state: 'detached' });
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toContain('<p#out>');
  expect(copied).not.toContain('swordfish');
  await expect(agent.call('panel_point_at', { at: { x: 1, y: 1 } })).rejects.toThrow(/^forbidden/);
});
