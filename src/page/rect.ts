import type { Point } from '../protocol/pageApi';

export interface Rect {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export const NOWHERE: Rect = { left: 0, top: 0, right: 0, bottom: 0 };

export function viewportRect(): Rect {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

export function intersect(a: Rect, b: Rect): Rect {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** One pixel is the usual size of text that is meant for screen readers alone. */
export function hasArea(rect: Rect): boolean {
  return rect.right - rect.left > 1 && rect.bottom - rect.top > 1;
}

export function overlaps(a: Rect, b: Rect): boolean {
  return hasArea(intersect(a, b));
}

export function encloses(outer: Rect, inner: Rect): boolean {
  return (
    outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right && outer.bottom >= inner.bottom
  );
}

export function areaOf(rect: Rect): number {
  return Math.max(0, rect.right - rect.left) * Math.max(0, rect.bottom - rect.top);
}

export function pointIn(rect: Rect, across = 0.5, down = 0.5): Point {
  return { x: rect.left + (rect.right - rect.left) * across, y: rect.top + (rect.bottom - rect.top) * down };
}

export function shareOfViewport(rect: Rect): number {
  const viewport = viewportRect();
  return areaOf(intersect(rect, viewport)) / areaOf(viewport);
}
