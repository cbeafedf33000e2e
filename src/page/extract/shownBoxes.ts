import type { ShownBox } from '../../protocol/extractApi';
import type { ElementId } from '../../protocol/pageApi';
import { lent } from '../joined/lent';
import { hasArea, intersect, overlaps, pointIn, viewportRect, type Rect } from '../rect';

const PROBES = [0.5, 0.15, 0.85];

/** The part of each element that its scrollers and clipping ancestors let through, in the viewport's coordinates. */
export function shownBoxes(ids: ElementId[]): (ShownBox | null)[] {
  return ids.map((id) => {
    const element = lent.elementOf(id);
    // A styled checkbox is shown by its label.
    const label = element instanceof HTMLInputElement ? element.labels?.[0] : undefined;
    const drawn = [element, label, element?.firstElementChild].find((shown) => shown && isDrawn(shown));
    if (!element || !drawn) return null;
    const rect = clipped(drawn);
    if (!hasArea(rect)) return null;
    const box = { x: rect.left, y: rect.top, width: rect.right - rect.left, height: rect.bottom - rect.top };
    return { ...box, isCovered: isCovered([drawn, element, label], rect) };
  });
}

function isDrawn(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true }) && hasArea(element.getBoundingClientRect());
}

function clipped(element: Element): Rect {
  let rect: Rect = element.getBoundingClientRect();
  let { position } = getComputedStyle(element);
  for (const ancestor of [...lent.lineageOf(element)].slice(1)) {
    const style = getComputedStyle(ancestor);
    const holdsPlaced = style.transform !== 'none' || (position === 'absolute' && style.position !== 'static');
    if ((position === 'absolute' || position === 'fixed') && !holdsPlaced) continue;
    if (lent.clipsOverflow(ancestor, style)) rect = intersect(rect, ancestor.getBoundingClientRect());
    position = style.position;
  }
  return rect;
}

/** Only what is in the viewport can be tested. */
function isCovered(own: (Element | undefined)[], rect: Rect): boolean {
  if (!overlaps(rect, viewportRect())) return false;
  const inView = intersect(rect, viewportRect());
  // A link that wraps fills only the ends of two lines of its box.
  const lines = [...(own[0]?.getClientRects() ?? [])].map((line) => intersect(line, inView)).filter(hasArea);
  const points = [inView, ...lines].flatMap((area) => PROBES.map((share) => pointIn(area, share, share)));
  return !points.some((point) => {
    const top = lent.elementAt(point);
    return top && [...lent.lineageOf(top)].some((element) => own.includes(element));
  });
}
