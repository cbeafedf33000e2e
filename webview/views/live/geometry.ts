import type { CSSProperties } from 'preact';
import type { Box, Point } from '../../../src/protocol/pageApi';

/** The size of what the picture shows, in the page's CSS pixels. */
export interface PageSize {
  width: number;
  height: number;
}

/** Lays something over a box of the page, at whatever size the picture is shown. */
export function placeOver({ x, y, width, height }: Box, page: PageSize): CSSProperties {
  const share = (part: number, whole: number): string => `${(part / whole) * 100}%`;
  return {
    left: share(x, page.width),
    top: share(y, page.height),
    width: share(width, page.width),
    height: share(height, page.height),
  };
}

/** The point of the page that a pointer is over, given where the picture is. */
export function pointInPage({ clientX, clientY }: MouseEvent, picture: DOMRect, page: PageSize): Point {
  return {
    x: ((clientX - picture.left) / picture.width) * page.width,
    y: ((clientY - picture.top) / picture.height) * page.height,
  };
}
