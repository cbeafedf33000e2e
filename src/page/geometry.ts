import type { Box, ElementId, Point } from '../protocol/pageApi';
import { lineageOf } from './flatTree';
import { pointIn } from './rect';
import { elementOf, presentElement } from './registry';

export function boxes(ids: ElementId[]): (Box | null)[] {
  return ids.map((id) => boxOfElement(elementOf(id)));
}

export function boxOfElement(element: Element | undefined): Box | null {
  const label = element instanceof HTMLInputElement ? element.labels?.[0] : undefined;
  const rect = [element, label]
    .map((shown) => shown?.getBoundingClientRect())
    .find((box) => box && box.width > 1 && box.height > 1);
  return rect ? { x: rect.x, y: rect.y, width: rect.width, height: rect.height } : null;
}

export function boxesThroughFrame(id: ElementId, inner: (Box | null)[]): (Box | null)[] {
  const frame = presentElement(id);
  return inner.map((box) => {
    if (!box) return null;
    const start = fromFrame(frame, box);
    const end = fromFrame(frame, { x: box.x + box.width, y: box.y + box.height });
    const size = { width: Math.abs(end.x - start.x), height: Math.abs(end.y - start.y) };
    return { x: Math.min(start.x, end.x), y: Math.min(start.y, end.y), ...size };
  });
}

/** Maps a point in a frame's viewport to this document's, past the frame's border, padding and transforms. */
export function fromFrame(frame: Element, { x, y }: Point): Point {
  const style = getComputedStyle(frame);
  const { offsetWidth = 0, offsetHeight = 0 } = frame instanceof HTMLElement ? frame : {};
  // However a box is turned or stretched, its middle is the middle of its bounds.
  const middle = pointIn(frame.getBoundingClientRect());
  const offset = distortionOf(frame).transformPoint({
    x: frame.clientLeft + parseFloat(style.paddingLeft) + x - offsetWidth / 2,
    y: frame.clientTop + parseFloat(style.paddingTop) + y - offsetHeight / 2,
  });
  return { x: middle.x + offset.x, y: middle.y + offset.y };
}

/** The reverse of `fromFrame`. */
export function intoFrame(frame: Element, { x, y }: Point): Point {
  const corner = fromFrame(frame, { x: 0, y: 0 });
  const inner = distortionOf(frame)
    .inverse()
    .transformPoint({ x: x - corner.x, y: y - corner.y });
  return { x: inner.x, y: inner.y };
}

/** How the element and its ancestors scale, turn and skew it. Where they move it does not count. */
function distortionOf(element: Element): DOMMatrix {
  let distortion = new DOMMatrix().scale(element.currentCSSZoom);
  for (const ancestor of lineageOf(element)) {
    const { transform, rotate, scale } = getComputedStyle(ancestor);
    const [scaleX = 1, scaleY = scaleX] = scale === 'none' ? [] : scale.split(' ').map(Number);
    const degrees = Number.parseFloat(rotate) || 0;
    const { a, b, c, d } = new DOMMatrix().rotate(degrees).scale(scaleX, scaleY).multiply(new DOMMatrix(transform));
    distortion = new DOMMatrix([a, b, c, d, 0, 0]).multiply(distortion);
  }
  return distortion;
}
