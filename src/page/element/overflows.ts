import type { Overflow } from '../../protocol/elementApi';
import { lent } from '../joined/lent';
import { blame, named } from './handles';
import { causeFrom, causeOf, type Cause } from './overflowCause';
import { ownRigidity, px, SLACK, textRectsOf, unbrokenText } from './widths';

const MAX_DEPTH = 600;
const MAX_EXPLAINED = 200;
/** A scroller that fills this much of the screen is an app's page, and not a carousel or a table's wrapper. */
const SHELL_SHARE = 0.7;

interface Bounds {
  /** How far an element may reach before it is a cause of its own. */
  limit: number;
  /** Inside something that clips it: `flow` lets absolutely placed elements out, and `all` lets out only fixed ones. */
  clip: 'none' | 'flow' | 'all';
  depth: number;
}

interface Found extends Cause, Pick<Overflow, 'side' | 'beyond'> {
  /** The outermost element that sticks out because of it. */
  outer: Element;
}

/** What makes the document wider than its viewport. With a subject, only what is in it or around it. */
export function findOverflows(subject: Element | undefined): Overflow[] {
  const concerns = ({ element, outer }: Found): boolean =>
    !subject || lent.isWithin(element, subject) || lent.isWithin(subject, element) || outer === subject;
  const found = new OverflowSearch().run().filter(concerns);
  const groups = new Map<string, { first: Found; elements: Set<Element> }>();
  const told = new Set<Element>();
  for (const each of found.sort((a, b) => b.beyond - a.beyond)) {
    const { element, blames } = each;
    if (each.side !== 'bottom' && told.has(element)) continue;
    if (each.side !== 'bottom') told.add(element);
    const kind = [
      element.localName,
      element.getAttribute('class') ?? Math.round(each.beyond),
      blames[0]?.properties,
    ].join();
    const group = groups.get(kind) ?? { first: each, elements: new Set() };
    groups.set(kind, group);
    group.elements.add(element);
  }
  return [...groups.values()].map(({ first: { element, reason, side, beyond, blames }, elements }) => {
    return { culprit: named(element), reason, side, beyond: Math.round(beyond), blames, alike: elements.size - 1 };
  });
}

export function viewportWidth(): number {
  // On a phone `innerWidth` grows with what overflows.
  return (document.scrollingElement ?? document.documentElement).clientWidth;
}

class OverflowSearch {
  readonly #found: Found[] = [];
  readonly #width = viewportWidth();
  /** Nobody can scroll to what lies before the start of a line, which is where pages park what they hide. */
  readonly #side =
    getComputedStyle(document.querySelector('body') ?? document.documentElement).direction === 'rtl' ? 'left' : 'right';

  run(): Found[] {
    this.#visit(document.documentElement, { limit: this.#width, clip: 'none', depth: 0 }, scrollX);
    if (this.#found.length === 0) this.#findGenerated();
    return this.#found;
  }

  /** How far a box reaches from the side where lines start, were nothing scrolled. */
  #reachOf({ left, right }: DOMRect, scrolled: number): number {
    return this.#side === 'right' ? right + scrolled : this.#width - left - scrolled;
  }

  #visit(element: Element, around: Bounds, scrolledAround: number): void {
    const style = getComputedStyle(element);
    if (style.display === 'none' || around.depth > MAX_DEPTH || this.#found.length >= MAX_EXPLAINED) return;
    const box = element.getBoundingClientRect();
    const isFixed = style.position === 'fixed';
    if (isFixed && !this.#isOnScreen(element, box)) return;
    const escapes = isFixed || (style.position === 'absolute' && around.clip === 'flow');
    const scrolled = isFixed ? 0 : scrolledAround;
    let { limit, clip } = escapes ? { ...around, clip: 'none' as Bounds['clip'] } : around;

    const reach = this.#reachOf(box, scrolled);
    // A phone widens the box that fixed elements are placed in along with the page.
    const followsPage =
      isFixed &&
      innerWidth > this.#width &&
      reach <= innerWidth + SLACK &&
      Math.abs(reach - innerWidth) < this.#width / 4;
    const hasBox = box.width > 0 && box.height > 0 && style.display !== 'inline';
    const isAtomic = (box.width > 0 && element.childNodes.length === 0) || element instanceof SVGSVGElement;
    if (isFixed && this.#checkWidth(element, box)) return;
    if (followsPage) return;
    if (clip === 'none' && (hasBox || isAtomic) && reach > limit + SLACK) {
      this.#add(element, causeOf(element, reach - limit, this.#width), reach);
      limit = reach;
    }
    if (isFixed) this.#checkHeight(element, style, box);
    if (element instanceof SVGSVGElement) return;

    const isRoot = element === document.documentElement || element === document.body;
    const clips = !isRoot && (style.overflowX !== 'visible' || /paint|strict|content/.test(style.contain));
    if (clips && style.display !== 'inline' && !this.#isShell(style, box) && clip === 'none') clip = 'flow';
    if (clip === 'flow' && (style.position !== 'static' || style.transform !== 'none')) clip = 'all';
    const scrolledInside = element === document.scrollingElement ? scrolled : scrolled + element.scrollLeft;
    if (clip === 'none') this.#checkText(element, limit, scrolledInside);
    if (style.contentVisibility === 'hidden') return;
    const inside = { limit, clip, depth: around.depth + 1 };
    for (const child of shownChildrenOf(element)) this.#visit(child, inside, scrolledInside);
  }

  #checkText(element: Element, limit: number, scrolled: number): void {
    const text = textRectsOf(element).find((rect) => rect.width > 0 && this.#reachOf(rect, scrolled) > limit + SLACK);
    if (text) this.#add(element, causeFrom(unbrokenText(element, text.width)), this.#reachOf(text, scrolled));
  }

  /** It may be held by its far edge, and stick out where nobody can scroll to. */
  #checkWidth(element: Element, { width, left }: DOMRect): boolean {
    const rigidity = width > this.#width + SLACK ? ownRigidity(element) : undefined;
    if (!rigidity) return false;
    const cause = causeFrom({ ...rigidity, reason: `is fixed and ${px(width)} wide` });
    const side = left < 0 ? 'left' : 'right';
    this.#found.push({ ...cause, outer: element, side, beyond: left < 0 ? -left : left + width - this.#width });
    return true;
  }

  /** A `::before` or `::after` has no box to ask for, and shows only in the width that its element would scroll. */
  #findGenerated(): void {
    const reach = (document.scrollingElement ?? document.documentElement).scrollWidth;
    if (reach <= this.#width + SLACK) return;
    const spills = (element: Element): boolean =>
      element.scrollWidth > element.clientWidth + SLACK && getComputedStyle(element).overflowX === 'visible';
    for (const element of [...document.querySelectorAll('body, body *')].filter(spills).reverse()) {
      const pseudo = ['::before', '::after'].find((name) => getComputedStyle(element, name).content !== 'none');
      if (!pseudo) continue;
      const blames = [blame(element, ['width', 'min-width', 'left', 'right', 'margin-left', 'transform'], pseudo)];
      this.#add(element, { element, reason: `has a ${pseudo} that reaches that far`, blames }, reach);
      return;
    }
  }

  /** What is fixed does not move with the page, so nobody can reach its end. */
  #checkHeight(element: Element, { overflowY }: CSSStyleDeclaration, box: DOMRect): void {
    if (box.height <= innerHeight + SLACK || box.bottom <= innerHeight + SLACK || !element.textContent.trim()) return;
    const reason = `is fixed and ${px(box.height)} tall${overflowY === 'visible' ? ', and does not scroll' : ''}`;
    const cause = causeFrom({ element, reason, properties: ['height', 'min-height', 'max-height', 'position', 'top'] });
    this.#found.push({ ...cause, outer: element, side: 'bottom', beyond: box.bottom - innerHeight });
  }

  #add(outer: Element, cause: Cause, reach: number): void {
    const isUnseen = !cause.element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    const reason = cause.reason + (isUnseen ? ', though it is invisible' : '');
    this.#found.push({ ...cause, reason, outer, side: this.#side, beyond: reach - this.#width });
  }

  /** A drawer that waits beside the screen is no fault. */
  #isOnScreen(element: Element, box: DOMRect): boolean {
    const isShown = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    return isShown && box.left < this.#width - SLACK && box.right > SLACK && box.top < innerHeight && box.bottom > 0;
  }

  #isShell({ overflowY }: CSSStyleDeclaration, box: DOMRect): boolean {
    const fills = box.width >= this.#width * SHELL_SHARE && box.height >= innerHeight * SHELL_SHARE;
    return fills && (overflowY !== 'hidden' || box.width >= this.#width - SLACK);
  }
}

function shownChildrenOf(element: Element): Element[] {
  const children = lent.childElementsOf(element);
  const isFolded = element instanceof HTMLDetailsElement && !element.open;
  if (lent.isFrame(element) || element instanceof HTMLSelectElement) return [];
  return isFolded ? children.filter(({ localName }) => localName === 'summary') : children;
}
