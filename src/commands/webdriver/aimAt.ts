import { nextFrames } from '../../browser/actions/locate';
import { sendMouse } from '../../browser/actions/mouse';
import { hasCode } from '../../protocol/errors';
import type { Point } from '../../protocol/pageApi';
import type { TabRequest } from './driver';
import { ask, pointInTab } from './inFrame';

const PATIENCE_MS = 2000;

/**
 * Where in the tab input reaches a point of an element that may just have been scrolled to. A scroll passes from one
 * frame's process to the next in its own time, and the browser routes input by the last picture that it drew. So in a
 * frame, the pointer is moved there until the element is under it.
 */
export async function aimAt(request: TabRequest, element: object, own: Point): Promise<Point> {
  const { driver, turn } = request;
  if (!driver.frame) return own;
  // A move with no button would end a drag.
  const isDragging = [...driver.input.pointers.values()].some(({ buttons }) => buttons.size > 0);
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    await nextFrames(turn, 2);
    const point = await pointInTab(request, own);
    if (isDragging || Date.now() >= deadline) return point;
    await sendMouse(turn, point, [{ type: 'mouseMoved' }]);
    const hasArrived = await ask<boolean>(request, 'isHovered', element).catch((error: unknown) => {
      // A page may draw the element anew as the pointer comes.
      if (!hasCode(error, 'stale_ref')) throw error;
      return true;
    });
    if (hasArrived) return point;
  }
}
