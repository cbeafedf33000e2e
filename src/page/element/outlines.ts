import type { ElementApi, Markup, Outline, TreeStep } from '../../protocol/elementApi';
import type { Point } from '../../protocol/pageApi';
import { WIDGET_ROLES } from '../../protocol/roles';
import { shorten } from '../../protocol/shorten';
import { lent } from '../joined/lent';
import { named } from './handles';

const MAX_TEXT = 60;
const MAX_ATTRIBUTE = 200;
/** These hold what a person typed. */
const UNTOLD_ATTRIBUTES = new Set(['value', 'style']);

export function outlineOf(element: Element): Outline {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { ...named(element), box: { x, y, width, height } };
}

export function outlineAt(point: Point): ReturnType<ElementApi['outlineAt']> {
  const hit = lent.elementAt(point);
  if (!hit) return null;
  if (!lent.isFrame(hit)) return outlineOf(meantBy(hit));
  return { ...outlineOf(hit), frame: { id: lent.idFor(hit, lent.identify(hit)), point: lent.intoFrame(hit, point) } };
}

/** Whoever points at a stroke of an icon means the icon, or the control that it is on. */
function meantBy(hit: Element): Element {
  const icon = [...lent.lineageOf(hit)].findLast((element) => element instanceof SVGSVGElement);
  if (!icon) return hit;
  const parent = lent.parentOf(icon);
  return parent && WIDGET_ROLES.has(lent.identify(parent).role) ? parent : icon;
}

export function stepFrom(element: Element, step: TreeStep): Element {
  const parent = [...lent.lineageOf(element)].slice(1).find(hasBox);
  if (step === 'parent') return parent ?? element;
  if (step === 'child') return boxesIn(element)[0] ?? element;
  const siblings = parent ? boxesIn(parent) : [];
  return siblings[siblings.indexOf(element) + (step === 'next' ? 1 : -1)] ?? element;
}

function hasBox(element: Element): boolean {
  return element.getClientRects().length > 0;
}

/** The children that are drawn, with slots and `display: contents` replaced by theirs. */
function boxesIn(element: Element): Element[] {
  return lent.childElementsOf(element).flatMap((child) => {
    if (getComputedStyle(child).display === 'contents') return boxesIn(child);
    return hasBox(child) ? [child] : [];
  });
}

export function markupOf(element: Element): Markup {
  const name = element.localName;
  const attributes = [...element.attributes].filter((attribute) => !UNTOLD_ATTRIBUTES.has(attribute.name));
  const namesakes = [...document.getElementsByTagName(name)];
  const text = [...element.childNodes].find((child) => child instanceof Text && child.data.trim())?.textContent ?? '';
  return {
    name,
    attributes: attributes.map((attribute) => [attribute.name, shorten(attribute.value, MAX_ATTRIBUTE)]),
    text: shorten(text.trim().replace(/\s+/g, ' '), MAX_TEXT),
    ordinal: namesakes.indexOf(element),
    namesakes: namesakes.length,
    documentUrl: document.URL,
  };
}
