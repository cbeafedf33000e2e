import type { Box, ElementId, Point } from '../protocol/pageApi';
import { elementOf, presentElement } from './registry';

export function boxes(ids: ElementId[]): (Box | null)[] {
  return ids.map((id) => {
    const element = elementOf(id);
    const label = element instanceof HTMLInputElement ? element.labels?.[0] : undefined;
    const rect = [element, label]
      .map((shown) => shown?.getBoundingClientRect())
      .find((box) => box && box.width > 1 && box.height > 1);
    return rect ? { x: rect.x, y: rect.y, width: rect.width, height: rect.height } : null;
  });
}

export function boxesThroughFrame(id: ElementId, inner: (Box | null)[]): (Box | null)[] {
  const frame = presentElement(id);
  return inner.map((box) => {
    if (!box) return null;
    const start = fromFrame(frame, box);
    const end = fromFrame(frame, { x: box.x + box.width, y: box.y + box.height });
    return { ...start, width: end.x - start.x, height: end.y - start.y };
  });
}

/** Maps a point in a frame's viewport to this document's, past the frame's border, padding and scale. */
export function fromFrame(frame: Element, { x, y }: Point): Point {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scaleX = frame instanceof HTMLElement ? box.width / frame.offsetWidth : 1;
  const scaleY = frame instanceof HTMLElement ? box.height / frame.offsetHeight : 1;
  return {
    x: box.left + (frame.clientLeft + parseFloat(style.paddingLeft) + x) * scaleX,
    y: box.top + (frame.clientTop + parseFloat(style.paddingTop) + y) * scaleY,
  };
}
