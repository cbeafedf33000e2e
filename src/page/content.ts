import { isDelegatedTo } from './delegation';
import { childrenOf } from './flatTree';
import { generatedText, isSign } from './generatedText';
import { isSliverInRow } from './grids';
import { listensFor } from './listeners';
import { endsInDigit, markBeforeDigits } from './raisedDigits';
import type { Rect } from './rect';
import { isFrame, widgetRoleOf } from './roles';
import { drawsText, isTransparent, look, placeOfText, sightWithin, type Sight } from './sight';
import { mayGenerateText } from './styleHints';
import { isBlank, tidy } from './text';

export interface Content {
  text: string;
  /** The text up to the first block's end. */
  lead: string;
  /** Reading stopped at the limit. */
  isCut: boolean;
  holdsControls: boolean;
  /** Some of the text lies outside the controls that it holds. */
  hasOwnText: boolean;
  /** Its first text is in a part that has no role, and shows a pointer where the rest does not. */
  leadsWithItem: boolean;
}

type Exception = (element: Element) => boolean;

/** `seen` is what a person sees; `spoken` what a screen reader says; `any` includes what neither gets. */
export type Audience = 'seen' | 'spoken' | 'any';

/** Elements whose child nodes are never text on the page. */
export const NO_CONTENT: ReadonlySet<string> = new Set([
  ...['script', 'style', 'noscript', 'template', 'head', 'title', 'desc', 'defs', 'symbol', 'metadata'],
  ...['select', 'datalist', 'textarea', 'iframe', 'canvas', 'video', 'audio', 'progress', 'meter'],
]);

/** How far a control's own text may stick out of its box. */
const OVERHANG_PX = 400;
const MAX_DEPTH = 100;
const MAX_ELEMENTS = 1000;

export function imageTextOf(element: Element): string {
  if (element.localName === 'img' || element.localName === 'area') {
    return tidy(element.getAttribute('alt') ?? element.getAttribute('title'));
  }
  return element instanceof SVGElement ? tidy(element.querySelector(':scope > title')?.textContent) : '';
}

/** Gathers an element's text, for a name. */
export function readContent(root: Element, audience: Audience, limit: number, except?: Exception): Content {
  const reader = new ContentReader(root, audience, limit, except);
  const style = getComputedStyle(root);
  const sight = audience === 'seen' ? look(root, style, sightWithin(around(root))) : undefined;
  reader.readChildren(root, style, sight);
  return reader.result;
}

function around(element: Element): Rect {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return { left: left - OVERHANG_PX, top: top - OVERHANG_PX, right: right + OVERHANG_PX, bottom: bottom + OVERHANG_PX };
}

function isUndrawn(element: Element, style: CSSStyleDeclaration): boolean {
  if (element.firstElementChild || !element.firstChild || style.visibility !== 'visible') return false;
  return !NO_CONTENT.has(element.localName) && (isTransparent(style) || !drawsText(element, style));
}

/** Such as the icon in a column's header that opens its filter, while the rest of the header sorts. */
function takesOwnClicks(element: Element, style: CSSStyleDeclaration, parentStyle: CSSStyleDeclaration): boolean {
  const isMarked = listensFor(element, 'click') || setsPointer(style, parentStyle);
  return isMarked && style.visibility === 'visible' && !isTransparent(style) && !isSliverInRow(element);
}

function setsPointer(style: CSSStyleDeclaration, parentStyle: CSSStyleDeclaration): boolean {
  return style.cursor === 'pointer' && parentStyle.cursor !== 'pointer';
}

class ContentReader {
  readonly #root: Element;
  readonly #audience: Audience;
  readonly #limit: number;
  readonly #except: Exception | undefined;
  /** A declared control is one thing, whatever listens inside it. */
  readonly #mayHaveParts: boolean;
  #text = '';
  /** Text that is laid out but not drawn. It names a control only for want of any other. */
  #undrawn = '';
  #length = 0;
  #depth = 0;
  #elementCount = 0;
  #lead: string | undefined;
  #holdsControls = false;
  #leadsWithItem = false;
  #lengthInControls = 0;

  constructor(root: Element, audience: Audience, limit: number, except: Exception | undefined) {
    this.#root = root;
    this.#audience = audience;
    this.#limit = limit;
    this.#except = except;
    this.#mayHaveParts = audience === 'seen' && !widgetRoleOf(root);
  }

  get #isCut(): boolean {
    return this.#length > this.#limit || this.#elementCount > MAX_ELEMENTS;
  }

  get result(): Content {
    const text = tidy(this.#text) || tidy(this.#undrawn);
    return {
      text,
      lead: this.#lead ?? text,
      isCut: this.#isCut,
      holdsControls: this.#holdsControls,
      leadsWithItem: this.#leadsWithItem,
      hasOwnText: this.#length > this.#lengthInControls,
    };
  }

  readChildren(element: Element, style: CSSStyleDeclaration, sight: Sight | undefined): void {
    if (NO_CONTENT.has(element.localName) || this.#depth === MAX_DEPTH) return;
    this.#depth++;
    this.#addSign(element, '::before');
    for (const child of childrenOf(element)) {
      if (this.#isCut) break;
      if (child instanceof Element) this.#readElement(child, style, sight);
      else if (child instanceof Text && this.#counts(child, element, style, sight)) this.#add(child.data);
    }
    this.#addSign(element, '::after');
    this.#depth--;
  }

  #addSign(element: Element, pseudo: '::before' | '::after'): void {
    const text = mayGenerateText(element) ? generatedText(element, pseudo) : '';
    if (isSign(text)) this.#add(text);
  }

  #counts(node: Text, parent: Element, style: CSSStyleDeclaration, sight: Sight | undefined): boolean {
    if (this.#audience === 'any' || isBlank(node.data)) return true;
    if (!sight) return style.visibility === 'visible';
    return drawsText(parent, style) && placeOfText(node, style, sight) !== undefined;
  }

  #readElement(element: Element, parentStyle: CSSStyleDeclaration, parentSight: Sight | undefined): void {
    this.#elementCount++;
    if (this.#except?.(element)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (this.#audience !== 'any' && display === 'none') return;
    if (this.#audience === 'spoken' && element.getAttribute('aria-hidden') === 'true') return;
    const isItem = isDelegatedTo(element) && !widgetRoleOf(this.#root) && !isBlank(element.textContent);
    const isPart = this.#mayHaveParts && takesOwnClicks(element, style, parentStyle);
    const isControl = isItem || isPart || widgetRoleOf(element) !== undefined || isFrame(element);
    this.#holdsControls ||= isControl;
    if (this.#audience === 'seen' && isTransparent(style)) return;
    if (this.#audience === 'spoken' && isUndrawn(element, style)) {
      this.#undrawn += ` ${element.textContent.slice(0, this.#limit)}`;
      return;
    }

    const isInline = (display === 'inline' || display === 'contents') && element.localName !== 'br';
    if (!isInline) this.#endBlock(isControl || element.localName === 'br' ? 'block' : display);
    if (display === 'table-cell' && this.#length > 0) this.#text += '| ';
    if (isInline && endsInDigit(this.#text)) this.#text += markBeforeDigits(element, style);
    const isFirstItem = isPart && this.#length === 0 && setsPointer(style, parentStyle) && !widgetRoleOf(element);
    const ownLength = this.#length - this.#lengthInControls;
    const label = this.#audience === 'seen' ? '' : imageTextOf(element) || tidy(element.getAttribute('aria-label'));
    if (label && isBlank(element.localName === 'svg' ? '' : element.textContent)) this.#add(` ${label} `);
    else this.readChildren(element, style, parentSight && look(element, style, parentSight));
    this.#leadsWithItem ||= isFirstItem && this.#length > 0;
    if (isControl) this.#lengthInControls = this.#length - ownLength;
    if (!isInline) this.#endBlock(display);
  }

  #add(text: string): void {
    this.#text += text;
    this.#length += tidy(text).length;
  }

  #endBlock(display: string): void {
    if (this.#length > 0 && !display.startsWith('inline')) this.#lead ??= tidy(this.#text);
    this.#text += ' ';
  }
}
