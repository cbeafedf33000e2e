import type { PageLine } from '../protocol/pageApi';
import { elementAt, isWithin } from './flatTree';
import { hasArea, intersect, pointIn, shareOfViewport, viewportRect, type Rect } from './rect';
import { dialogRoleOf } from './roles';

/** An element outside the page's flow, and the lines that it gave. */
export interface Layer {
  element: Element;
  box: Rect;
  start: number;
  end: number;
}

/** Something on screen that an overlay would hide. */
export interface Probe {
  element: Element;
  box: Rect;
}

export interface Front {
  layers: Layer[];
  /** Nothing else on the page can be used. */
  blocksPage: boolean;
}

const MIN_COVER_SHARE = 0.8;

export function coversViewport(box: Rect): boolean {
  return shareOfViewport(box) >= MIN_COVER_SHARE;
}

/** Finds the dialogs, and whatever lies on a layer that covers the page. */
export function findFront(layers: Layer[], probes: Probe[]): Front {
  const dialogs = layers.filter(({ element }) => dialogRoleOf(element));
  const cover = layers.findLast((layer) => coversViewport(layer.box) && hidesSome(layer, probes));
  const onTop = cover ? layers.filter((layer) => layer.end > layer.start && isOnTop(layer)) : [];
  const candidates = [...new Set([...(cover ? [cover] : []), ...onTop, ...dialogs])];
  const outermost = candidates.filter(
    (layer) => !candidates.some((other) => other !== layer && isWithin(layer.element, other.element)),
  );
  const isModal = dialogs.some(({ element }) => element.matches(':modal, [aria-modal=true]'));
  // Of two dialogs, the one that can be used comes first.
  const usable = new Set(outermost.filter(isOnTop));
  outermost.sort((a, b) => Number(usable.has(b)) - Number(usable.has(a)) || a.start - b.start);
  return { layers: outermost, blocksPage: cover !== undefined || isModal };
}

export function withFrontFirst(lines: PageLine[], { layers, blocksPage }: Front): PageLine[] {
  if (layers.length === 0) return lines;
  const front = layers.flatMap(({ start, end }) => lines.slice(start, end));
  const moved = new Set(front);
  const rest = lines.filter((line) => !moved.has(line));
  const note = (text: string): PageLine => ({ parts: [text], kind: 'note', inView: true });
  const [first] = front[0]?.parts ?? [];
  const namesItself = typeof first === 'object' && first.role.endsWith('dialog');
  return [
    ...(namesItself ? [] : [note('overlay covers the page')]),
    ...front,
    note(blocksPage ? 'behind it, blocked' : 'rest of the page'),
    ...rest,
  ];
}

function topmostAt(box: Rect): Element | undefined {
  const shown = intersect(box, viewportRect());
  return hasArea(shown) ? elementAt(pointIn(shown)) : undefined;
}

function isOnTop({ element, box }: Layer): boolean {
  const hit = topmostAt(box);
  return hit !== undefined && isWithin(hit, element);
}

/** An app's own full-screen shell hides nothing, and neither does a background. */
function hidesSome(layer: Layer, probes: Probe[]): boolean {
  return probes.some(({ element, box }) => {
    const hit = isWithin(element, layer.element) ? undefined : topmostAt(box);
    return hit !== undefined && isWithin(hit, layer.element) && !ignoresPointer(element);
  });
}

/** A toast that lets clicks through is drawn above the shell that gets them. A modal disables the whole body. */
function ignoresPointer(element: Element): boolean {
  return getComputedStyle(element).pointerEvents === 'none' && getComputedStyle(document.body).pointerEvents !== 'none';
}
