import { NO_CONTENT } from '../content';
import { childrenOf } from '../flatTree';
import { tidy } from '../text';

/** A page with more prose than this has content of its own. */
const MAX_SPARSE_PROSE = 1200;
const MAX_ELEMENTS = 3000;
const MIN_SIDE_PX = 10;
/** What sites put around a wall as around any page. */
const SURROUNDINGS = 'nav, footer, aside, [role=navigation], [role=contentinfo], [role=complementary]';

/** All that a page with little to read shows. */
export interface Outline {
  prose: string;
  inputs: HTMLInputElement[];
  frames: HTMLIFrameElement[];
}

/** Undefined for a page with content of its own. The walk stops there, so an ordinary page costs next to nothing. */
export function outlineIfSparse(): Outline | undefined {
  const outline: Outline = { prose: '', inputs: [], frames: [] };
  const waiting: Node[] = [...document.children];
  let elements = 0;
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (node instanceof Text && tidy(node.data)) outline.prose += `${tidy(node.data)} `;
    if (outline.prose.length > MAX_SPARSE_PROSE || elements > MAX_ELEMENTS) return undefined;
    if (!(node instanceof Element)) continue;
    elements++;
    if (node instanceof HTMLInputElement && isShown(node)) outline.inputs.push(node);
    if (node instanceof HTMLIFrameElement && isShown(node)) outline.frames.push(node);
    if (NO_CONTENT.has(node.localName) || node.matches(SURROUNDINGS)) continue;
    if (getComputedStyle(node).display === 'none') continue;
    for (const child of childrenOf(node).reverse()) waiting.push(child);
  }
  return outline;
}

/** Vendors park a puzzle that is not in use far above the page. */
export function isShown(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return false;
  const { width, height, right, bottom } = element.getBoundingClientRect();
  return Math.min(width, height) >= MIN_SIDE_PX && right + scrollX > 0 && bottom + scrollY > 0;
}

export function shown(selector: string): Element[] {
  return [...document.querySelectorAll(selector)].filter(isShown);
}
