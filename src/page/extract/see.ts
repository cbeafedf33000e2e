import type { Marking, Needs, Supplies } from '../../protocol/extractApi';
import type { ElementId } from '../../protocol/pageApi';
import { lent } from '../joined/lent';
import type { Sight } from '../sight';
import { isBlank, withoutUnseen } from '../text';
import { attributesOf, shownValueOf } from './attributes';
import type { Kind } from './kinds';
import { isCell, isElement, isTable, type SeenElement, type SeenNode } from './seenTree';

const MAX_ELEMENTS = 250_000;
/** Markup nests 512 deep at most. A script can go on, and overflow the stack of whatever follows it. */
const MAX_DEPTH = 600;
const NEVER_CONTENT = /^(script|style|noscript|template|head|title|desc|defs|symbol|metadata|datalist|annotation)$/;
/** These show something of their own, and never their child nodes. */
const REPLACED = /^(img|input|select|textarea|iframe|frame|canvas|video|audio|progress|meter|embed|hr)$/;

interface Surroundings {
  sight: Sight;
  /** The parent is a low flex row, whose children read as one line although each is a block. */
  isInBar: boolean;
  isInCode: boolean;
  depth: number;
  /** The parent's, where elements may be judged by their kind. */
  kind?: Kind | undefined;
  /** Whether text directly in the parent can be read. */
  showsText?: (() => boolean) | undefined;
  keepsBreaks?: true | undefined;
}

/** What a person could see of a document or of one element, by the snapshot's rules. The page is only read. */
export class Seeing {
  hasMetCustomElement = false;
  readonly #marking: Marking;
  readonly #frames = new Map<ElementId, SeenElement>();
  readonly #marked = new Map<ElementId, SeenElement>();
  readonly #camouflage = new lent.Camouflage();
  readonly #tree: SeenElement;
  #count = 0;

  constructor(root: Element | undefined, marking: Marking, kind?: Kind) {
    this.#marking = marking;
    lent.refreshStyleHints();
    // A document that is still arriving has no root yet.
    const start = root ?? document.firstElementChild;
    const sight = start && sightAround(start);
    // What the browser says about a frame that failed to load is not the page's content.
    const seen =
      sight && !document.URL.startsWith('chrome-error:')
        ? this.#element(start, { sight, isInBar: false, isInCode: false, depth: 0, kind })
        : undefined;
    this.#tree = seen ?? { tag: 'div', attributes: {}, flow: 'block', children: [] };
  }

  get needs(): Needs {
    return { frames: [...this.#frames.keys()], marked: [...this.#marked.keys()] };
  }

  complete({ frames, refs }: Supplies): SeenElement {
    for (const [index, frame] of [...this.#frames.values()].entries()) {
      const packed = frames[index];
      // The frame's own copy of this bundle packed it.
      if (packed) frame.children = [JSON.parse(packed) as SeenElement];
    }
    for (const [index, marked] of [...this.#marked.values()].entries()) marked.ref = refs[index];
    return this.#tree;
  }

  #element(element: Element, around: Surroundings): SeenElement | undefined {
    const tag = element.localName;
    if (NEVER_CONTENT.test(tag)) return undefined;
    this.hasMetCustomElement ||= tag.includes('-');
    const kind = around.kind?.of(element, tag);
    if (kind?.isUnseenAgain(element)) return undefined;
    const mayBeAlike = kind && !around.isInBar && around.depth < MAX_DEPTH && around.showsText?.();
    const alike = mayBeAlike ? kind.recognise(element, around.keepsBreaks) : undefined;
    if (!alike) return this.#measured(element, tag, around, kind);
    this.#countOne();
    // Most are leaves, whose text can be had without an object for each of its nodes.
    if (element.childElementCount === 0) {
      const text = withoutUnseen(element.textContent);
      if (text) alike.children.push(text);
      return alike;
    }
    // Written out, since spreading is slow and there are thousands of these.
    const { sight, isInBar, isInCode, depth, showsText, keepsBreaks } = around;
    const inside = { kind, showsText, keepsBreaks, sight, isInBar, isInCode, depth: depth + 1 };
    for (const child of lent.childrenOf(element)) {
      const seen =
        child instanceof Element ? this.#element(child, inside) : child instanceof Text && withoutUnseen(child.data);
      if (seen) alike.children.push(seen);
    }
    return alike;
  }

  #countOne(): void {
    if (++this.#count > MAX_ELEMENTS) {
      throw new lent.Refusal('too_large', `The page shows over ${MAX_ELEMENTS} elements. Pass the ref of a part.`);
    }
  }

  #measured(element: Element, tag: string, around: Surroundings, kind: Kind | undefined): SeenElement | undefined {
    const style = getComputedStyle(element);
    if (style.display === 'none') return undefined;
    this.#countOne();
    const seen: SeenElement = { tag, attributes: attributesOf(element), flow: flowOf(style, around), children: [] };
    // A cell keeps its column's place, even with nothing to be seen in it.
    const ifUnseen = isCell(seen) ? withoutWords(seen) : undefined;
    if (lent.isTransparent(style)) return ifUnseen;
    if (tag === 'br') return seen;
    if (around.isInCode && isCodeDecoration(element, style)) return undefined;

    const sight = lent.look(element, style, around.sight);
    const isShown = lent.isSeen(style, sight);
    if (style.getPropertyValue('white-space-collapse') !== 'collapse') seen.keepsBreaks = true;
    if (style.textDecorationLine.includes('line-through')) seen.isStruck = true;
    if (REPLACED.test(tag)) {
      if (!isShown && !isUnloadedImage(element, style, sight)) return undefined;
      this.#fillReplaced(element, seen);
      return seen;
    }
    const isInCode = around.isInCode || tag === 'pre';
    let isLegible: boolean | undefined;
    const showsText = (): boolean => (isLegible ??= isShown && this.#isLegible(element, style, sight));
    const mayBeDecoration = (): boolean => isInCode && style.userSelect === 'none';
    if (kind && !around.isInBar && showsText() && !mayBeDecoration()) kind.learn(seen, sight);
    seen.children = this.#children(element, style, {
      kind,
      showsText,
      keepsBreaks: seen.keepsBreaks,
      sight,
      isInBar: lent.isBar(style, sight),
      isInCode,
      depth: around.depth + 1,
    });
    if (!isShown && !seen.children.some(hasSubstance)) {
      if (seen.children.length === 0 && !ifUnseen) kind?.learnUnseen();
      // The space between two words may be an element of its own.
      return seen.children.length > 0 && seen.flow === 'inline' ? withoutWords(seen) : ifUnseen;
    }
    if (tag === 'svg') seen.attributes['aria-label'] ??= element.querySelector(':scope > title')?.textContent;
    if (this.#isToMark(seen)) this.#marked.set(idOf(element), seen);
    return seen;
  }

  #children(element: Element, style: CSSStyleDeclaration, around: Surroundings): SeenNode[] {
    if (style.contentVisibility === 'hidden') return [];
    if (around.depth === MAX_DEPTH) return element instanceof HTMLElement ? [withoutUnseen(element.innerText)] : [];
    const shadowRoot = lent.shadowRootOf(element);
    if (shadowRoot) lent.addStyleHints(shadowRoot);
    const isFolded = element instanceof HTMLDetailsElement && !element.open;
    const children: SeenNode[] = [];
    for (const child of lent.childrenOf(element)) {
      if (isFolded && !(child instanceof Element && child.localName === 'summary')) continue;
      if (child instanceof Element) {
        const seen = this.#element(child, around);
        if (seen) children.push(seen);
      } else if (child instanceof Text && this.#isTextShown(child, element, style, around)) {
        children.push(withoutUnseen(child.data));
      }
    }
    if (!lent.mayGenerateText(element) || around.isInCode || !lent.isSeen(style, around.sight)) return children;
    const generated = (pseudo: '::before' | '::after'): string[] => {
      const text = withoutUnseen(lent.generatedText(element, pseudo));
      return text ? [` ${text} `] : [];
    };
    return [...generated('::before'), ...children, ...generated('::after')];
  }

  /** True only if none of its text can have been cut off or moved out of sight. */
  #isLegible(element: Element, style: CSSStyleDeclaration, { box, reach, clips, hidesContent }: Sight): boolean {
    const isCut = clips ? cutsOff(element, style) : box.top < reach.top || box.bottom > reach.bottom;
    if (isCut || hidesContent || style.textIndent !== '0px') return false;
    return lent.drawsText(element, style) && !this.#camouflage.hides(element, style, box);
  }

  #isTextShown(
    text: Text,
    parent: Element,
    style: CSSStyleDeclaration,
    { sight, kind, showsText }: Surroundings,
  ): boolean {
    if (isBlank(text.data) || (kind && showsText?.())) return true;
    const place = lent.drawsText(parent, style) ? lent.placeOfText(text, style, sight) : undefined;
    return place !== undefined && !this.#camouflage.hides(parent, style, place);
  }

  #fillReplaced(element: Element, seen: SeenElement): void {
    const shows = shownValueOf(element);
    if (shows !== undefined) seen.shows = withoutUnseen(shows);
    seen.children = lent
      .areasOf(element)
      .map((area) => ({ tag: 'area', attributes: attributesOf(area), flow: 'inline', children: [] }));
    if (seen.tag.endsWith('frame')) this.#frames.set(idOf(element), seen);
  }

  #isToMark(seen: SeenElement): boolean {
    if (this.#marking === 'links') return seen.tag === 'a' && 'href' in seen.attributes;
    return this.#marking === 'tables' && isTable(seen);
  }
}

/** Undefined if an ancestor hides the element. */
function sightAround(element: Element): Sight | undefined {
  let sight = lent.sightOfPage();
  for (const ancestor of [...lent.lineageOf(element)].slice(1).reverse()) {
    const style = getComputedStyle(ancestor);
    if (style.display === 'none' || style.contentVisibility === 'hidden' || lent.isTransparent(style)) return undefined;
    sight = lent.look(ancestor, style, sight);
  }
  return sight;
}

/** The id that a snapshot gives it, so that the two agree on refs. */
function idOf(element: Element): ElementId {
  return lent.idFor(element, lent.identify(element));
}

function flowOf({ display }: CSSStyleDeclaration, { isInBar }: Surroundings): SeenElement['flow'] {
  if (/^(inline|contents|ruby.*|.*math)$/.test(display)) return 'inline';
  return isInBar || display.startsWith('inline') ? 'apart' : 'block';
}

function cutsOff(element: Element, { overflowX, overflowY }: CSSStyleDeclaration): boolean {
  if (/hidden|clip/.test(overflowY) && element.scrollHeight > element.clientHeight) return true;
  return /hidden|clip/.test(overflowX) && element.scrollWidth > element.clientWidth;
}

/** A lazy image that states no size has none until it is scrolled to. */
function isUnloadedImage(element: Element, style: CSSStyleDeclaration, { box, ownReach }: Sight): boolean {
  if (!(element instanceof HTMLImageElement) || element.complete || style.visibility !== 'visible') return false;
  return box.top > ownReach.top && box.top <= ownReach.bottom && box.left >= ownReach.left && box.left < ownReach.right;
}

/** Line numbers and copy buttons, which copying the code by hand would leave behind too. */
function isCodeDecoration(element: Element, { userSelect }: CSSStyleDeclaration): boolean {
  return element.localName === 'button' || (userSelect === 'none' && /^\s*\d+\s*$/.test(element.textContent));
}

function hasSubstance(node: SeenNode): boolean {
  if (!isElement(node)) return !isBlank(node);
  return REPLACED.test(node.tag) || node.tag === 'svg' || node.children.some(hasSubstance);
}

/** An unseen element keeps only what shapes its neighbours. Its other attributes are as hidden as it is. */
function withoutWords(seen: SeenElement): SeenElement {
  const shaping = Object.entries(seen.attributes).filter(([name]) =>
    /^(role|(aria-)?(col|row)(span|index))$/.test(name),
  );
  return { ...seen, tag: isCell(seen) ? seen.tag : 'span', attributes: Object.fromEntries(shaping) };
}
