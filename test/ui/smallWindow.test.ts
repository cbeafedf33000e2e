import { expect, test } from 'vitest';
import { drawerOf } from '../views/drawer';
import { violationsIn } from './accessibility';
import { useLiveDashboard } from './liveDashboard';

const { agent, watch } = useLiveDashboard();
const REASON = 'Please sign in with the work account, and approve the request on your phone. '.repeat(4).slice(0, 300);

test.each([
  [640, 340],
  [360, 640],
  [360, 480],
])('at %i by %i, a long request and the drawer leave room for the picture and the filters', async (width, height) => {
  const { page, view, shoot } = await watch('<title>Shop</title><h1>Sign in</h1>', { hold: false });
  const drawer = drawerOf({ page, root: page });
  await agent.call('browser_challenge', { action: 'handoff', reason: REASON });
  await view.button('Decline').waitFor();
  await page.setViewportSize({ width, height });
  for (const name of ['Snapshot', 'Console', 'Activity', 'Network']) {
    await drawer.show(name);
    for (const choice of await drawer.region.getByRole('combobox').all()) await choice.selectOption({ index: 1 });
    expect((await drawer.filter.boundingBox())!.width, name).toBeGreaterThanOrEqual(120);
  }
  await drawer.show('Network');
  await drawer.rows.first().waitFor();
  await shoot(`small-${width}x${height}`);

  const boxes = [view.button('Take Over'), view.canvas, drawer.region, drawer.rows.first()];
  const [button, picture, views, row] = await Promise.all(boxes.map(async (part) => (await part.boundingBox())!));
  expect(picture.height).toBeGreaterThanOrEqual(89);
  expect(button.y + button.height).toBeLessThanOrEqual(picture.y);
  expect(picture.y + picture.height).toBeLessThanOrEqual(views.y + 1);
  expect(row.y + row.height).toBeLessThanOrEqual(height);
  expect(await violationsIn(page)).toEqual([]);
});
