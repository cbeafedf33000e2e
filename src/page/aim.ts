import type { Aim, AimPurpose, ElementId, Point } from '../protocol/pageApi';
import { CHECK_ROLES } from '../protocol/roles';
import { refusalFor } from './blocker';
import { editorAround } from './codeEditors';
import {
  childElementsOf,
  childrenOf,
  closestWhere,
  elementAt,
  focusedElement,
  isWithin,
  lineageOf,
  parentOf,
} from './flatTree';
import { fromFrame } from './geometry';
import { boundsOfArea } from './imageMaps';
import { labelsOf } from './names';
import { coversViewport } from './overlays';
import { areaOf, hasArea, intersect, NOWHERE, pointIn, viewportRect, type Rect } from './rect';
import { Refusal } from './refusal';
import { identify, presentElement, quote, verifiedElement } from './registry';
import { rectsOfSoughtWords } from './richText';
import { roleOf, widgetRoleOf } from './roles';
import { rememberScroll, scrollersOf, scrollPointTo } from './scrolling';
import { isDisabledForInput } from './states';

/** Where in its scrollers a target is tried, until it is clear of sticky bars. */
const SCROLL_SHARES = [0.5, 0.72, 0.28, 0.86, 0.14, 0.96, 0.04];
const SPOTS = [0.5, 0.25, 0.75, 0.06, 0.94];
const MAX_RECTS = 8;
const MAX_PIECES = 20;
const MAX_DRAWING_AREA = 80 * 50;
/** How far up a field and its own decorations, such as a drawn placeholder, have a common parent. */
const DECORATION_DEPTH = 4;

interface Search {
  target: Element;
  /** The point that scrolling follows. */
  anchor(): Point;
  /** A point that is on screen and on top, as things stand. */
  find(): Point | undefined;
}

export function aim(id: ElementId, purpose: AimPurpose): Aim {
  const target = verifiedElement(id);
  if (purpose !== 'hover' && isDisabledForInput(target)) {
    if (purpose === 'click') leaveField();
    throw new Refusal('disabled', `The ${quote(identify(target))} is disabled. Do what enables it first.`);
  }
  const surfaces = surfacesOf(target, purpose).filter((surface) => rectsOf(surface).length > 0);
  const [first] = surfaces;
  if (!first) {
    throw new Refusal(
      'not_visible',
      `The ${quote(identify(target))} is not visible. Open or hover what shows it first.`,
    );
  }
  const find = (): Point | undefined => {
    for (const surface of surfaces) {
      const point = clearPointOf(surface, target, purpose);
      if (point) return point;
    }
    return undefined;
  };
  const anchor = (): Point => pointIn(rectsOf(first)[0] ?? first.getBoundingClientRect());
  return bringIntoReach({ target, anchor, find }, first);
}

/** A field announces its change only when it is left, and that may be what enables the target. */
function leaveField(): void {
  const field = focusedElement();
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.blur();
}

export function aimThroughFrame(id: ElementId, inner: Point): Aim {
  const frame = presentElement(id);
  const anchor = (): Point => fromFrame(frame, inner);
  return bringIntoReach(
    { target: frame, anchor, find: () => (elementAt(anchor()) === frame ? anchor() : undefined) },
    frame,
  );
}

/** Whether a press on `hit` reaches the target. */
export function reaches(hit: Element, target: Element): boolean {
  if (surfacesOf(target, 'click').some((surface) => isWithin(hit, surface))) return true;
  const ignoresPointer = getComputedStyle(target).pointerEvents === 'none';
  if (!ignoresPointer || !isWithin(target, hit) || hit === document.documentElement) return false;
  // Plain text leaves the pointer to the element around it, and so does a checkbox that only shows its row's state.
  const role = widgetRoleOf(target);
  const takesClicks = (element: Element): boolean => roleOf(element, getComputedStyle(element)) === 'clickable';
  return !role || (CHECK_ROLES.has(role) && closestWhere(hit, takesClicks) !== undefined);
}

function bringIntoReach(search: Search, moved: Element): Aim {
  const found = search.find();
  if (found) return { ...found, scrolled: false };
  // Under `content-visibility: auto`, an element has no real place until the browser itself has scrolled to it.
  if (moved.checkVisibility() && !moved.checkVisibility({ contentVisibilityAuto: true })) {
    moved.scrollIntoView({ block: 'center', behavior: 'instant' });
  }
  const scrollers = scrollersOf(moved);
  const restore = rememberScroll(scrollers);
  let blocker: Element | undefined;
  for (const share of SCROLL_SHARES) {
    scrollPointTo(scrollers, () => search.anchor(), share);
    const point = search.find();
    if (point) return { ...point, scrolled: true };
    blocker ??= elementAt(search.anchor());
    if (blocker && !isWithin(moved, blocker) && coversViewport(blocker.getBoundingClientRect())) break;
  }
  const refusal = refusalFor(search.target, blocker);
  restore();
  throw refusal;
}

/** A label takes clicks for its control, which pages often hide and draw anew. */
function surfacesOf(target: Element, purpose: AimPurpose): Element[] {
  const isUsedByLabel = target.matches('input:is([type=checkbox], [type=radio], [type=file])');
  const labels = labelsOf(target);
  if (isUsedByLabel) return [target, ...labels, ...drawingsOf(target)];
  const editor = editorAround(target);
  if (editor) return [editor];
  // A field of no size may stand inside the box that draws its text.
  const holders =
    purpose === 'type' && target.checkVisibility() ? [...lineageOf(target)].slice(1, DECORATION_DEPTH) : [];
  return [
    target,
    ...(rectsOf(target).length === 0 ? holders : []),
    ...labels.filter((label) => isDrawnOver(label, target)),
  ];
}

/** What a page draws in a checkbox's place: a small neighbour that lies right over it. */
function drawingsOf(input: Element): Element[] {
  const parent = parentOf(input);
  const isSmall = (element: Element): boolean => areaOf(element.getBoundingClientRect()) <= MAX_DRAWING_AREA;
  const neighbours = parent ? childElementsOf(parent).filter((child) => child !== input) : [];
  return neighbours.filter((other) => !widgetRoleOf(other) && isSmall(other) && isDrawnOver(other, input));
}

function isDrawnOver(label: Element, field: Element): boolean {
  return hasArea(intersect(label.getBoundingClientRect(), field.getBoundingClientRect()));
}

function rectsOf(element: Element): Rect[] {
  if (element instanceof HTMLAreaElement) return [boundsOfArea(element) ?? NOWHERE].filter(hasArea);
  const words = rectsOfSoughtWords(element).filter(hasArea);
  if (words.length > 0) return words.slice(0, MAX_RECTS);
  const own = getComputedStyle(element).visibility === 'visible' ? [...element.getClientRects()].filter(hasArea) : [];
  if (own.length > 0) return own.slice(0, MAX_RECTS);
  return childElementsOf(element).flatMap(rectsOf).slice(0, MAX_RECTS);
}

function* pointsOf(surface: Element): Generator<Point> {
  let window = viewportRect();
  for (const scroller of scrollersOf(surface)) {
    const narrowed = intersect(window, scroller.getBoundingClientRect());
    // Placed content can stand outside the scrollers around it.
    if (scroller !== document.scrollingElement && hasArea(intersect(narrowed, surface.getBoundingClientRect()))) {
      window = narrowed;
    }
  }
  const shownOf = (rects: Rect[]): Rect[] => rects.map((rect) => intersect(rect, window)).filter(hasArea);
  for (const shown of shownOf(rectsOf(surface))) {
    for (const down of SPOTS) {
      for (const across of SPOTS) yield pointIn(shown, across, down);
    }
  }
  // What is left of it between inner controls may be too small for those spots.
  yield* shownOf(childrenOf(surface).slice(0, MAX_PIECES).flatMap(piecesOf)).map((piece) => pointIn(piece));
}

function piecesOf(node: Node): Rect[] {
  const range = new Range();
  range.selectNode(node);
  return [...range.getClientRects()].slice(0, MAX_RECTS);
}

/** A point on the surface itself is best. One on a control inside it would use that control, and is a last resort. */
function clearPointOf(surface: Element, target: Element, purpose: AimPurpose): Point | undefined {
  let onInnerControl: Point | undefined;
  for (const point of pointsOf(surface)) {
    const hit = elementAt(point);
    if (!hit) continue;
    if (purpose === 'type' && isDecoration(hit, target)) return point;
    if (!isWithin(hit, surface)) {
      if (surface === target && reaches(hit, target)) return point;
      continue;
    }
    const isOwn = (element: Element): boolean => element === surface || element === target;
    const isControl = (element: Element): boolean =>
      surface === target
        ? roleOf(element, getComputedStyle(element)) !== undefined
        : widgetRoleOf(element) !== undefined;
    const nearest = closestWhere(hit, (element) => isOwn(element) || isControl(element));
    if (nearest && isOwn(nearest)) return point;
    if (surface === target) onInnerControl ??= point;
  }
  return onInnerControl;
}

function isDecoration(hit: Element, field: Element): boolean {
  const holder = [...lineageOf(field)].slice(1, DECORATION_DEPTH).find((ancestor) => isWithin(hit, ancestor));
  if (!holder || holder === document.body || holder === document.documentElement) return false;
  const isFloating = (element: Element): boolean =>
    getComputedStyle(element).position === 'fixed' && !isWithin(field, element);
  const isSmall = areaOf(hit.getBoundingClientRect()) <= areaOf(holder.getBoundingClientRect());
  const holdsOtherFields = holder.querySelectorAll('input:not([type=hidden]), textarea, select').length > 1;
  const isNarrow = holder.getBoundingClientRect().height <= 3 * Math.max(field.getBoundingClientRect().height, 20);
  return isSmall && isNarrow && !holdsOtherFields && !closestWhere(hit, isFloating) && !field.closest('[inert]');
}
