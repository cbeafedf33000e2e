import { tidy } from '../text';
import { findAll, isCell, isElement, isRow, type SeenElement, type SeenNode } from './seenTree';

const PARAGRAPH = /^(p|h[1-6]|pre|blockquote|table|figure)$/;
/** The gaps that can lie between two texts, weakest first. Where several meet, the strongest is written. */
const GAPS = ['', ' ', '\n', '\n\n'];
const GAP = { none: 0, space: 1, line: 2, paragraph: 3 };

/** The text with its lines and paragraphs. A table's cells are parted by tabs. */
export function plainTextOf(root: SeenElement): string {
  const writer = new TextWriter();
  writer.write(root, false);
  return writer.text.trimEnd();
}

export function oneLineOf(root: SeenElement): string {
  return tidy(plainTextOf(root));
}

/** The text, or else what a picture or an icon stands for. */
export function wordsOf(root: SeenElement): string {
  const labelOf = ({ attributes }: SeenElement): string =>
    tidy(attributes['aria-label']) || tidy(attributes.alt) || tidy(attributes.title);
  return oneLineOf(root) || (findAll(root, (element) => labelOf(element) !== '').map(labelOf)[0] ?? '');
}

/** The text of a code block, space for space. */
export function codeOf(root: SeenElement): string {
  let code = '';
  let isAtLineStart = true;
  const add = (text: string): void => {
    code += text;
    if (text) isAtLineStart = text.endsWith('\n');
  };
  const visit = (node: SeenNode): void => {
    if (!isElement(node)) {
      add(node);
      return;
    }
    if (node.tag === 'br') {
      add('\n');
      return;
    }
    const isLine = node.flow === 'block' && !isCell(node);
    if (isLine && !isAtLineStart) add('\n');
    node.children.forEach(visit);
    if (isLine && !isAtLineStart) add('\n');
  };
  root.children.forEach(visit);
  return code.trimEnd();
}

class TextWriter {
  text = '';
  #gap = GAP.none;

  write(node: SeenNode, keepsBreaks: boolean): void {
    if (isElement(node)) this.#writeElement(node);
    else if (keepsBreaks) this.#add(node);
    else this.#writeWords(node);
  }

  #writeElement(element: SeenElement): void {
    if (element.tag === 'br') {
      this.#part(this.#gap >= GAP.line ? GAP.paragraph : GAP.line);
      return;
    }
    const gap = gapAround(element);
    this.#part(gap);
    const cells = isRow(element) ? element.children.filter(isElement).filter(isCell) : [];
    if (element.tag === 'pre') this.#add(codeOf(element));
    else if (element.shows !== undefined) this.#add(element.shows);
    else if (cells.length > 1 && !cells.some(holdsLayout)) this.#add(cells.map(oneLineOf).join('\t'));
    else for (const child of element.children) this.write(child, element.keepsBreaks === true);
    this.#part(gap);
  }

  #writeWords(text: string): void {
    if (/^\s/.test(text)) this.#part(GAP.space);
    this.#add(tidy(text));
    if (/\s$/.test(text.slice(-1))) this.#part(GAP.space);
  }

  #part(gap: number): void {
    this.#gap = Math.max(this.#gap, gap);
  }

  #add(text: string): void {
    if (!text) return;
    this.text += (this.text ? (GAPS[this.#gap] ?? '') : '') + text;
    this.#gap = GAP.none;
  }
}

function gapAround({ tag, flow }: SeenElement): number {
  if (flow === 'block') return PARAGRAPH.test(tag) ? GAP.paragraph : GAP.line;
  return flow === 'apart' ? GAP.space : GAP.none;
}

/** A cell with these in it lays out a page, and holds no value. */
export function holdsLayout(cell: SeenElement): boolean {
  return findAll(cell, ({ tag }) => /^(table|h1|h2|iframe|frame)$/.test(tag)).length > 0;
}
