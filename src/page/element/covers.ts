import type { Blame, Cover } from '../../protocol/elementApi';
import type { Control, Point } from '../../protocol/pageApi';
import { isInteractive } from '../../protocol/roles';
import { lent } from '../joined/lent';
import { blame } from './handles';

const TIME_LIMIT_MS = 1500;
/** Where on the screen a control is tried. One that some scrolling frees, as from under a sticky bar, is not covered. */
const SCROLL_SHARES = [0.5, 0.25, 0.75, 0.04, 0.96];
const PLACING = ['position', 'z-index', 'top', 'right', 'bottom', 'left', 'width', 'height', 'opacity'];
const PULLING = ['margin-top', 'margin-left', 'margin-bottom', 'margin-right', 'transform', 'translate'];

type Named = Pick<Control, 'id' | 'role' | 'name'>;

export function controlsOfPage(): Map<Element, Named> {
  const walker = new lent.Walker();
  walker.walk();
  return new Map(
    [...walker.controls].filter(([, { role }]) => role === 'frame' || (isInteractive(role) && role !== 'scrollable')),
  );
}

/** The controls whose middle a click cannot reach, by what lies over them. The page ends up scrolled as it was. */
export function findCovers(controls: Map<Element, Named>): { covers: Cover[]; untried: number } {
  const covers = new Map<string, Cover>();
  const deadline = performance.now() + TIME_LIMIT_MS;
  const modal = [...document.querySelectorAll('dialog:modal')].at(-1);
  let untried = controls.size;
  // Where there is no time for all, those nearest the screen count most.
  const distances = new Map([...controls.keys()].map((each) => [each, distanceFromScreen(each)]));
  const nearestFirst = [...controls].sort(([a], [b]) => (distances.get(a) ?? 0) - (distances.get(b) ?? 0));
  for (const [control, { id, role, name }] of nearestFirst) {
    if (performance.now() > deadline) break;
    untried--;
    const isModal = modal !== undefined && !lent.isWithin(control, modal);
    const layer = isModal ? blame(modal, []) : layerOver(control);
    if (!layer) continue;
    const key = `${layer.handle}${layer.pseudo ?? ''}`;
    const cover = covers.get(key) ?? { layer, isModal, controls: [] };
    covers.set(key, cover);
    cover.controls.push({ id, role, name });
  }
  return { covers: [...covers.values()], untried };
}

function distanceFromScreen(element: Element): number {
  const { top, bottom } = element.getBoundingClientRect();
  return Math.max(0, -bottom, top - innerHeight);
}

function layerOver(control: Element): Blame | undefined {
  const middle = (): Point => {
    const { x, y, width, height } = control.getClientRects()[0] ?? control.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const inPlace = hitOver(control, middle());
  if (inPlace === 'clear') return undefined;
  const scrollers = lent.scrollersOf(control);
  const restore = lent.rememberScroll(scrollers);
  try {
    let layer = inPlace && layerOf(inPlace, control);
    for (const share of SCROLL_SHARES) {
      lent.scrollPointTo(scrollers, middle, share);
      const hit = hitOver(control, middle());
      if (hit === 'clear') return undefined;
      // In the middle of the screen, no bar at its edge hides the real cover.
      if (hit && (!layer || share === SCROLL_SHARES[0])) layer = layerOf(hit, control);
    }
    return layer;
  } finally {
    restore();
  }
}

/** Undefined where the control is not at the point at all: off the screen, clipped, or deaf to the pointer. */
function hitOver(control: Element, point: Point): Element | 'clear' | undefined {
  const hit = lent.elementAt(point);
  if (!hit) return undefined;
  if (lent.reaches(hit, control)) return 'clear';
  const root = control.getRootNode() as Document | ShadowRoot;
  return root.elementsFromPoint(point.x, point.y).some((under) => lent.isWithin(under, control)) ? hit : undefined;
}

/** Of the element that was hit and its ancestors, the one whose styles put it on top. */
function layerOf(hit: Element, control: Element): Blame {
  const apart = [...lent.lineageOf(hit)].filter((element) => !lent.isWithin(control, element));
  const outermost = (test: (style: CSSStyleDeclaration) => boolean): Element | undefined =>
    apart.findLast((element) => test(getComputedStyle(element)));
  const isPlaced = ({ position }: CSSStyleDeclaration): boolean => /absolute|fixed|sticky/.test(position);
  const placed = outermost((style) => isPlaced(style) && style.zIndex !== 'auto') ?? outermost(isPlaced);
  if (placed) return blame(placed, PLACING);
  const veil = ['::after', '::before'].find((pseudo) => {
    const style = getComputedStyle(hit, pseudo);
    return style.content !== 'none' && isPlaced(style);
  });
  if (veil) return blame(hit, PLACING, veil);
  // An ancestor is hit when the control has sunk beneath it.
  if (apart.length === 0) {
    const sunk = [...lent.lineageOf(control)].find((element) => Number(getComputedStyle(element).zIndex) < 0);
    return blame(sunk ?? hit, ['z-index', 'position']);
  }
  const isPulled = (style: CSSStyleDeclaration): boolean =>
    style.margin.includes('-') || style.transform !== 'none' || style.translate !== 'none';
  const pulled = outermost(isPulled) ?? outermost(({ position }) => position === 'relative') ?? apart.at(-1) ?? hit;
  return blame(pulled, [...PULLING, 'position', 'z-index', 'top', 'left', 'grid-row-start']);
}
