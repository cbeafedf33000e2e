import { closestWhere } from './flatTree';
import { listensFor } from './listeners';
import { encloses, hasArea, intersect, NOWHERE, overlaps, viewportRect, type Rect } from './rect';

/** Where an element's content can be seen, in the viewport's coordinates. */
export interface Sight {
  /** Measured on first use, since most elements only wrap others and measuring is the dearest step. */
  readonly box: Rect;
  /** These are asked for again and again, and each reading of a style has its price. */
  readonly display: string;
  readonly position: string;
  readonly hidesContent: boolean;
  readonly clips: boolean;
  /** Where the element itself can be brought into view by scrolling. */
  readonly ownReach: Rect;
  /** The same for its content, which its overflow may cut off or extend. */
  readonly reach: Rect;
  /** The same for absolutely placed descendants, which only positioned ancestors cut off. */
  readonly absoluteReach: Rect;
  /** The part that is on screen now. */
  readonly view: Rect;
}

const MIN_FONT_PX = 2;
const MAX_UNSEEN_OPACITY = 0.05;
const MIN_FADING_TEXT = 20;
/** Neither overflow nor containment applies to these. */
const WITHOUT_CONTAINMENT = new Set(['inline', 'table-row', 'table-row-group', 'table-header-group']);
const textRange = new Range();

export function sightOfPage(): Sight {
  const view = viewportRect();
  // A page's markup can leave it without a body, whatever the types say.
  const body = document.body as Element | null;
  const root = document.documentElement;
  const rootStyle = getComputedStyle(root);
  const bodyStyle = getComputedStyle(body ?? root);
  const scrolled = scrollableArea(document.scrollingElement ?? root, bodyStyle, view);
  // Hidden vertical overflow is how pages lock scrolling for a while, so only the horizontal kind counts.
  const overflowX = rootStyle.overflowX === 'visible' ? bodyStyle.overflowX : rootStyle.overflowX;
  const reach = /hidden|clip/.test(overflowX) ? { ...scrolled, left: view.left, right: view.right } : scrolled;
  return sightWithin(reach, view);
}

export function sightWithin(reach: Rect, view: Rect = reach): Sight {
  const place = { box: reach, ownReach: reach, reach, absoluteReach: reach, view };
  return { ...place, display: 'block', position: 'static', hidesContent: false, clips: false };
}

export function isTransparent(style: CSSStyleDeclaration): boolean {
  return Number(style.opacity) <= MAX_UNSEEN_OPACITY || style.filter.includes('opacity(0)');
}

/** A transparent block below the screen that is set to fade is usually waiting to be scrolled to. */
export function awaitsScroll(element: Element, style: CSSStyleDeclaration): boolean {
  const fades = /opacity|all/.test(style.transitionProperty) && parseFloat(style.transitionDuration) > 0;
  if (!fades || style.visibility !== 'visible' || !['static', 'relative'].includes(style.position)) return false;
  return element.getBoundingClientRect().top > innerHeight / 2 && element.textContent.trim().length >= MIN_FADING_TEXT;
}

export function look(element: Element, style: CSSStyleDeclaration, parent: Sight, display = style.display): Sight {
  if (display !== 'contents') return new ElementSight(element, style, parent, display);
  const { box, reach, absoluteReach, view } = parent;
  return { ...sightWithin(reach, view), box, absoluteReach, display };
}

class ElementSight implements Sight {
  readonly display: string;
  readonly position: string;
  readonly hidesContent: boolean;
  readonly clips: boolean;
  readonly ownReach: Rect;
  readonly reach: Rect;
  readonly absoluteReach: Rect;
  readonly view: Rect;
  readonly #element: Element;
  #box: Rect | undefined;

  constructor(element: Element, style: CSSStyleDeclaration, parent: Sight, display: string) {
    this.#element = element;
    const { position } = style;
    const isPlaced = position === 'absolute' || position === 'fixed';
    let ownReach = isPlaced ? parent.absoluteReach : parent.reach;
    let view = isPlaced && parent.absoluteReach !== parent.reach ? viewportRect() : parent.view;
    if (position === 'fixed' && !(element instanceof HTMLElement && element.offsetParent)) {
      ownReach = view = viewportRect();
    }
    const isCutAway = isClippedAway(style, this, isPlaced);
    if (isCutAway) ownReach = NOWHERE;

    let reach = ownReach;
    const canContain = !WITHOUT_CONTAINMENT.has(display);
    this.clips = canContain && clipsOverflow(element, style);
    if (this.clips) {
      reach = reachInside(element, style, this.box, ownReach);
      view = intersect(view, this.box);
    }
    if (canContain && /paint|strict|content/.test(style.contain) && !hasArea(this.box)) reach = NOWHERE;
    const contentVisibility = canContain ? style.contentVisibility : 'visible';
    // Until it is scrolled to, such an element takes up a guessed height, and its content lies past the page's end.
    if (contentVisibility === 'auto' && this.box.top > view.bottom && this.box.top <= ownReach.bottom) {
      reach = { ...ownReach, bottom: Infinity };
    }

    this.display = display;
    this.position = position;
    this.hidesContent = contentVisibility === 'hidden';
    this.ownReach = ownReach;
    this.reach = reach;
    this.absoluteReach = position === 'static' && !isCutAway ? parent.absoluteReach : reach;
    this.view = view;
  }

  get box(): Rect {
    if (this.#box) return this.#box;
    const { left, top, right, bottom } = this.#element.getBoundingClientRect();
    return (this.#box = { left, top, right, bottom });
  }
}

export function isSeen(style: CSSStyleDeclaration, sight: Sight): boolean {
  return style.visibility === 'visible' && overlaps(sight.box, sight.ownReach);
}

export function drawsText(element: Element, style: CSSStyleDeclaration, ink = style.webkitTextFillColor): boolean {
  if (style.visibility !== 'visible' || parseFloat(style.fontSize) < MIN_FONT_PX) return false;
  if (element instanceof SVGElement) return !(isClear(style.fill, style.fillOpacity) && isClear(style.stroke));
  if (!isClear(ink)) return true;
  // Transparent letters still show as an outline, a shadow or a window on a background.
  if (style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  return closestWhere(element, (ancestor) => getComputedStyle(ancestor).backgroundClip === 'text') !== undefined;
}

function isClear(paint: string, opacity = '1'): boolean {
  return paint === 'none' || opacity === '0' || /^rgba\(.*, 0(\.0[0-4]\d*)?\)$|\/ 0\)$/.test(paint);
}

/** Where a text node is, or undefined if it is out of sight. Measuring is slow, so its element's box often serves. */
export function placeOfText(node: Text, style: CSSStyleDeclaration, sight: Sight): Rect | undefined {
  const { box, reach, ownReach, view } = sight;
  const staysInBox = reach === ownReach && style.textIndent === '0px';
  const straddlesView = overlaps(box, view) && !encloses(view, box);
  if (staysInBox && !straddlesView && hasArea(box) && encloses(reach, box)) return box;
  textRange.selectNodeContents(node);
  const place = textRange.getBoundingClientRect();
  return overlaps(place, reach) ? place : undefined;
}

export function scrollsByUser(element: Element, overflow: string): boolean {
  // Custom scrollbars hide the overflow and move it on the wheel.
  return overflow === 'auto' || overflow === 'scroll' || (overflow === 'hidden' && listensFor(element, 'wheel'));
}

export function clipsOverflow(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.overflow === 'visible' || style.display === 'inline' || element === document.documentElement) return false;
  if (element !== document.body) return true;
  // The body's overflow is the viewport's, unless the root has one of its own.
  return getComputedStyle(document.documentElement).overflow !== 'visible' && scrollsByUser(element, style.overflowY);
}

function reachInside(element: Element, style: CSSStyleDeclaration, box: Rect, outer: Rect): Rect {
  const shown = intersect(box, outer);
  const scrollsX = scrollsByUser(element, style.overflowX);
  const scrollsY = scrollsByUser(element, style.overflowY);
  if ((scrollsX || scrollsY) && !hasArea(shown)) return NOWHERE;
  const scrolled = scrollsX || scrollsY ? scrollableArea(element, style, box) : shown;
  const cutOff = (overflow: string): Rect => (overflow === 'visible' ? outer : shown);
  const { left, right } = scrollsX ? scrolled : cutOff(style.overflowX);
  const { top, bottom } = scrollsY ? scrolled : cutOff(style.overflowY);
  return { left, right, top, bottom };
}

/** Right-to-left text and reversed layouts start at the far end, and scroll to negative offsets. */
function scrollableArea(scroller: Element, style: CSSStyleDeclaration, box: Rect): Rect {
  const spareX = scroller.scrollWidth - scroller.clientWidth;
  const spareY = scroller.scrollHeight - scroller.clientHeight;
  const startsRight =
    style.direction === 'rtl' || style.writingMode.endsWith('-rl') || style.flexDirection === 'row-reverse';
  const startsBottom = style.flexDirection === 'column-reverse' && scroller !== document.scrollingElement;
  const before = scroller.scrollLeft + (startsRight ? spareX : 0);
  const above = scroller.scrollTop + (startsBottom ? spareY : 0);
  return {
    left: box.left - before,
    right: box.right + spareX - before,
    top: box.top - above,
    bottom: box.bottom + spareY - above,
  };
}

function isClippedAway(style: CSSStyleDeclaration, sight: Sight, isPlaced: boolean): boolean {
  const clip = isPlaced ? style.getPropertyValue('clip') : 'auto';
  if (clip !== 'auto') {
    const [top = NaN, right = NaN, bottom = NaN, left = NaN] = clip.slice('rect('.length).split(',').map(parseFloat);
    if (right - left <= 1 || bottom - top <= 1) return true;
  }
  const { clipPath } = style;
  if (clipPath === 'none') return false;
  if (/^(circle|ellipse)\(0(px|%)/.test(clipPath) || /^polygon\((\w+ \w+)(, \1)*\)$/.test(clipPath)) return true;
  const [, insets] = /^inset\(([^r)]+)/.exec(clipPath) ?? [];
  if (!insets) return false;
  const [top = '0', right = top, bottom = top, left = right] = insets.trim().split(' ');
  const pixels = (length: string, whole: number): number =>
    parseFloat(length) * (length.endsWith('%') ? whole / 100 : 1);
  const width = sight.box.right - sight.box.left;
  const height = sight.box.bottom - sight.box.top;
  return pixels(left, width) + pixels(right, width) >= width || pixels(top, height) + pixels(bottom, height) >= height;
}
