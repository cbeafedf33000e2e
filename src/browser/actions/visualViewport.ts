import { ignoreCdpError } from '../../cdp/cdpSession';
import type { AimPurpose, Point } from '../../protocol/pageApi';
import type { Target } from '../target';
import type { Turn } from '../turn';

// A phone may show only a part of the viewport that a page is laid out in: the page is wider than the screen, or
// zoomed in. The page measures from the whole, and input events from the part.

/** Undefined for a point that is off the screen. */
export async function inVisualViewport(turn: Turn, point: Point): Promise<Point | undefined> {
  const { offsetX, offsetY, clientWidth, clientHeight } = (await turn.send('Page.getLayoutMetrics')).cssVisualViewport;
  const x = point.x - offsetX;
  const y = point.y - offsetY;
  return x >= 0 && y >= 0 && x < clientWidth && y < clientHeight ? { x, y } : undefined;
}

/** Moves the screen to the point that is aimed at, since a large target may be in view while that point is not. */
export async function panTo(turn: Turn, { document, id }: Target, purpose: AimPurpose): Promise<void> {
  const aim = await turn.call(document, 'aim', id, purpose);
  const [box] = await turn.call(document, 'boxes', [id]);
  const rect = box ? { x: aim.x - box.x - 1, y: aim.y - box.y - 1, width: 2, height: 2 } : undefined;
  const scroll = (objectId: string): Promise<unknown> =>
    document.cdp.send('DOM.scrollIntoViewIfNeeded', { objectId, rect }).catch(ignoreCdpError);
  await turn.run(() => document.withElement(id, scroll));
}
