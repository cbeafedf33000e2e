import type { DrawnParts, DrawnTexts } from '../../protocol/extractApi';
import type { Box } from '../../protocol/pageApi';
import { lent } from '../joined/lent';
import { hasArea, intersect, type Rect } from '../rect';
import { collapse, tidy } from '../text';

// All the text that a document may draw, and where. Unlike a snapshot it keeps what is faint, tiny or covered.

const KEPT_READINGS = 4;
const DRAWS_NO_VALUE = /^(?:hidden|password|checkbox|radio|range|color)$/;

const readings = new Map<number, Reading>();
let lastId = 0;

class Reading {
  readonly texts: DrawnTexts = { id: ++lastId, pieces: [], wholes: [], frames: [], showsPdf: false };
  /** Beside each piece. A break between blocks has none. */
  readonly nodes: (Text | undefined)[] = [];
  /** Beside each whole. */
  readonly elements: Element[] = [];

  constructor() {
    lent.refreshStyleHints();
    this.texts.showsPdf = document.contentType === 'application/pdf';
    for (const root of document.children) this.#visit(root, false);
  }

  #visit(element: Element, isInRow: boolean): void {
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') return;
    // A card is often drawn as a row of its groups.
    const isInline = display.startsWith('inline') || display === 'contents';
    const edge = element.localName === 'br' ? '\n' : isInline ? '' : isInRow || display === 'table-cell' ? ' ' : '\n';
    this.#addPiece(edge);
    if (lent.mayGenerateText(element)) {
      this.#addWhole(element, `${lent.generatedText(element, '::before')}\n${lent.generatedText(element, '::after')}`);
    }
    if (!this.#readAsWhole(element)) {
      const shadowRoot = lent.shadowRootOf(element);
      if (shadowRoot) lent.addStyleHints(shadowRoot);
      const isRow = /flex|grid/.test(display) && style.flexDirection === 'row';
      for (const child of lent.childrenOf(element)) {
        if (child instanceof Text) this.#addPiece(drawnOf(child.data, style), child);
        else if (child instanceof Element) this.#visit(child, isRow);
      }
    }
    this.#addPiece(edge);
  }

  /** For an element whose text is in no node. */
  #readAsWhole(element: Element): boolean {
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) this.#addField(element);
    else if (element instanceof HTMLSelectElement) {
      const shown = element.multiple || element.size > 1 ? element.options : element.selectedOptions;
      this.#addWhole(element, [...shown].map(({ label }) => label).join('\n'));
    } else if (element instanceof HTMLImageElement) this.#addWhole(element, element.naturalWidth ? '' : element.alt);
    else if (/^(?:i?frame|object|embed)$/.test(element.localName)) {
      this.#addFrame(element);
      // It draws its children if it has nothing else to show.
      return element.localName !== 'object';
    } else return false;
    return true;
  }

  #addField(field: HTMLInputElement | HTMLTextAreaElement): void {
    if (!field.value) this.#addWhole(field, field.placeholder);
    else if (!DRAWS_NO_VALUE.test(field.type)) {
      const isPassword = lent.isPassword(field);
      const name = tidy(lent.nameOf(field, 'textbox').name);
      this.elements.push(field);
      this.texts.wholes.push({ text: isPassword ? '' : field.value, name, isPassword });
    }
  }

  #addFrame(frame: Element): void {
    const [box] = boxesOfElement(frame);
    if (!box) return;
    if (frame.getAttribute('type') === 'application/pdf') this.texts.showsPdf = true;
    else this.texts.frames.push({ id: lent.idFor(frame, lent.identify(frame)), box });
  }

  #addWhole(element: Element, text: string): void {
    if (!text.trim()) return;
    this.elements.push(element);
    this.texts.wholes.push({ text, name: '', isPassword: false });
  }

  #addPiece(text: string, node?: Text): void {
    const { pieces } = this.texts;
    const last = pieces.at(-1) ?? '\n';
    const isBlank = text === ' ' || text === '\n';
    if (text === '' || (isBlank && last.endsWith('\n')) || (text === ' ' && last.endsWith(' '))) return;
    pieces.push(last.endsWith(' ') ? text.replace(/^ /, '') : text);
    this.nodes.push(node);
  }
}

function drawnOf(text: string, style: CSSStyleDeclaration): string {
  const collapsed = collapse(text);
  const keepsLines = text.includes('\n') && style.getPropertyValue('white-space-collapse') !== 'collapse';
  return keepsLines ? text.split('\n').map(collapse).join('\n') : collapsed;
}

export function drawnTexts(): DrawnTexts {
  const reading = new Reading();
  readings.set(reading.texts.id, reading);
  readings.delete(reading.texts.id - KEPT_READINGS);
  return reading.texts;
}

/** In the viewport's coordinates. Null if the reading is no longer kept. */
export function boxesOfDrawn({ id, pieces, wholes }: DrawnParts): Box[] | null {
  const reading = readings.get(id);
  if (!reading) return null;
  const ofPieces = pieces.flatMap(({ piece, start, end }) => {
    const node = reading.nodes[piece];
    return node ? boxesOfText(node, reading.texts.pieces[piece] ?? '', start, end) : [];
  });
  const elements = wholes.flatMap((index) => reading.elements[index] ?? []);
  return [...ofPieces, ...elements.flatMap(boxesOfElement)];
}

function boxesOfText(node: Text, drawn: string, start: number, end: number): Box[] {
  const parent =
    node.assignedSlot ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement);
  if (!parent || getComputedStyle(parent).visibility !== 'visible') return [];
  const range = new Range();
  range.selectNodeContents(node);
  const from = offsetIn(node.data, drawn, start);
  const last = offsetIn(node.data, drawn, end - 1);
  // If the page has changed the text meanwhile, all of it is masked.
  if (last < node.length) {
    range.setStart(node, from);
    range.setEnd(node, last + 1);
  }
  return shownOf([...range.getClientRects()], [...lent.lineageOf(parent)]);
}

/** Where a character of the drawn text is in the node's own, which has more spaces and unseen characters. */
function offsetIn(own: string, drawn: string, index: number): number {
  let offset = -1;
  for (let at = 0; at <= index && offset < own.length; at++) {
    const isSame = (character: string): boolean =>
      character === drawn[at] || (drawn[at] === ' ' && /\s/.test(character));
    do offset++;
    while (offset < own.length && !isSame(own.charAt(offset)));
  }
  return offset;
}

function boxesOfElement(element: Element): Box[] {
  if (!element.checkVisibility({ visibilityProperty: true })) return [];
  return shownOf([element.getBoundingClientRect()], [...lent.lineageOf(element)]);
}

/** Less what scrollers cut off. A placed element may escape them, and a mask that is too large does less harm. */
function shownOf(rects: Rect[], lineage: Element[]): Box[] {
  let shown = rects;
  for (const element of lineage) {
    const style = getComputedStyle(element);
    if (style.overflowX !== 'visible' && style.overflowY !== 'visible' && lent.clipsOverflow(element, style)) {
      shown = shown.map((rect) => intersect(rect, element.getBoundingClientRect()));
    }
    if (style.position === 'absolute' || style.position === 'fixed') break;
  }
  return shown
    .filter(hasArea)
    .map(({ left, top, right, bottom }) => ({ x: left, y: top, width: right - left, height: bottom - top }));
}
