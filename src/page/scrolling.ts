import type { ElementId, Point, ScrollDirection, ScrollOutcome } from '../protocol/pageApi';
import { elementAt, lineageOf } from './flatTree';
import { areaOf, hasArea, intersect, pointIn, viewportRect, type Rect } from './rect';
import { verifiedElement } from './registry';
import { clipsOverflow, scrollsByUser } from './sight';

/** A little of the last screen stays in view, as with the Page Down key. */
const SCREEN_SHARE = 0.85;
const SAMPLE_SHARES = [0.05, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95];

/** The scrollers that move an element, innermost first. */
export function scrollersOf(element: Element): Element[] {
  const scrollers: Element[] = [];
  for (const ancestor of lineageOf(element)) {
    const style = getComputedStyle(ancestor);
    if (ancestor !== element && clipsOverflow(ancestor, style)) scrollers.push(ancestor);
    if (style.position === 'fixed' && !(ancestor instanceof HTMLElement && ancestor.offsetParent)) return scrollers;
  }
  return [...scrollers, pageScroller()];
}

/** Scrolls so that the point stands at this share of each scroller's height. */
export function scrollPointTo(scrollers: Element[], locate: () => Point, share: number): void {
  for (const scroller of scrollers) {
    const window = windowOf(scroller);
    const point = locate();
    const wanted = pointIn(window, share, share);
    const style = getComputedStyle(scroller);
    const isPage = scroller === pageScroller();
    const isOutsideX = point.x < window.left || point.x >= window.right;
    const isOutsideY = point.y < window.top || point.y >= window.bottom;
    // A box that hides its overflow is not meant to move, so it only moves if it must.
    const movesX = isOutsideX || (share !== 0.5 && !isPage && scrollsByUser(scroller, style.overflowX));
    const movesY = isOutsideY || isPage || scrollsByUser(scroller, style.overflowY);
    scroller.scrollBy({
      left: movesX ? point.x - wanted.x : 0,
      top: movesY ? point.y - wanted.y : 0,
      behavior: 'instant',
    });
  }
}

/** Returns the function that puts the scrollers back. */
export function rememberScroll(scrollers: Element[]): () => void {
  const offsets = scrollers.map((scroller) => ({ scroller, left: scroller.scrollLeft, top: scroller.scrollTop }));
  return () => {
    for (const { scroller, left, top } of offsets) scroller.scrollTo({ left, top, behavior: 'instant' });
  };
}

/** Scrolls the element or the nearest scroller around it; without one, whatever scrolls at the middle of the screen. */
export function scroll(id: ElementId | null, direction: ScrollDirection, pixels: number | null): ScrollOutcome {
  const isVertical = direction !== 'left' && direction !== 'right';
  const spareOf = (element: Element): number =>
    isVertical ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  const offsetOf = (element: Element): number => (isVertical ? element.scrollTop : element.scrollLeft);
  const canScroll = (element: Element): boolean => {
    const style = getComputedStyle(element);
    const isScroller =
      clipsOverflow(element, style) && scrollsByUser(element, isVertical ? style.overflowY : style.overflowX);
    return spareOf(element) > 1 && (isScroller || element === pageScroller());
  };

  const start = id === null ? elementAt(pointIn(viewportRect())) : verifiedElement(id);
  const around = start ? [start, ...scrollersOf(start)] : [];
  const pageFirst = id === null && around.includes(pageScroller()) ? [pageScroller()] : [];
  const scroller =
    [...pageFirst, ...around].find(canScroll) ?? (id === null ? largestInView(canScroll) : undefined) ?? pageScroller();

  const screen = (isVertical ? scroller.clientHeight : scroller.clientWidth) * SCREEN_SHARE;
  const distance = direction === 'top' || direction === 'bottom' ? scroller.scrollHeight : (pixels ?? screen);
  const delta = ['up', 'left', 'top'].includes(direction) ? -distance : distance;
  const before = offsetOf(scroller);
  scroller.scrollBy({ [isVertical ? 'top' : 'left']: delta, behavior: 'instant' });
  const spare = spareOf(scroller);
  return {
    moved: offsetOf(scroller) !== before,
    percent: spare > 0 ? Math.round((100 * Math.abs(offsetOf(scroller))) / spare) : 0,
  };
}

function largestInView(canScroll: (element: Element) => boolean): Element | undefined {
  const points = SAMPLE_SHARES.flatMap((across) => SAMPLE_SHARES.map((down) => pointIn(viewportRect(), across, down)));
  const hits = points.flatMap((point) => elementAt(point) ?? []);
  const scrollers = [...new Set(hits.flatMap((hit) => [hit, ...scrollersOf(hit)]))].filter(canScroll);
  const size = (scroller: Element): number => areaOf(windowOf(scroller));
  return scrollers.sort((a, b) => size(b) - size(a))[0];
}

function pageScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

function windowOf(scroller: Element): Rect {
  if (scroller === pageScroller()) return viewportRect();
  const box = scroller.getBoundingClientRect();
  const shown = intersect(box, viewportRect());
  // A scroller taller than the screen must bring the point to its visible part.
  return box.height > innerHeight && hasArea(shown) ? shown : box;
}
