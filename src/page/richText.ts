import { escapeRegExp } from '../protocol/escapeRegExp';
import { isBlank, tidy, withoutUnseen } from './text';

// What a rich editor holds. Its value is plain text, which leaves out how it is formatted and where its words are.

const FORMATS = {
  heading: 'h1, h2, h3, h4, h5, h6',
  bold: 'b, strong',
  italic: 'i, em',
  underline: 'u',
  strike: 's, del, strike',
  link: 'a[href]',
  list: 'li',
  quote: 'blockquote',
  code: 'pre, code',
  image: 'img',
  table: 'table',
};

export function textOfEditor(editor: HTMLElement): string {
  const lines = paragraphsOf(editor)?.map((paragraph) => paragraph.innerText.replace(/\n$/, ''));
  const text = lines?.join('\n') ?? editor.innerText;
  return withoutUnseen(text).replaceAll('\u00a0', ' ').replace(/\n+$/, '');
}

/** `innerText` puts an empty line around each `p`. An agent that wrote such a value back would add those lines. */
function paragraphsOf(editor: HTMLElement): HTMLElement[] | undefined {
  if (!editor.querySelector(':scope > p')) return undefined;
  const paragraphs: HTMLElement[] = [];
  for (const child of editor.childNodes) {
    if (child instanceof Text && !isBlank(child.data)) return undefined;
    if (!(child instanceof Element) || !child.checkVisibility()) continue;
    if (!(child instanceof HTMLElement) || getComputedStyle(child).display.startsWith('inline')) return undefined;
    paragraphs.push(child);
  }
  return paragraphs;
}

/** A line break that stayed a character in a paragraph looks like a new line, but the editor knows of none. */
export function hasRawBreaks(field: Element): boolean {
  if (!(field instanceof HTMLElement) || !field.isContentEditable) return false;
  return [...field.querySelectorAll(':scope > p')].some(({ textContent }) => textContent.trim().includes('\n'));
}

/** Without this, a press on "Bold" would seem to change nothing. */
export function formatsNoteOf(field: Element): string | undefined {
  if (!(field instanceof HTMLElement) || !field.isContentEditable) return undefined;
  const used = Object.entries(FORMATS).filter(([, selector]) => field.querySelector(selector));
  return used.length > 0 ? `(has ${used.map(([format]) => format).join(', ')})` : undefined;
}

/** The words that an element was last found by. A press on it belongs on them, since it places the caret. */
let soughtWords = new WeakMap<Element, Range>();

export function forgetSoughtWords(): void {
  soughtWords = new WeakMap();
}

/** The elements in an editor whose own text holds these words. */
export function findInEditor(editor: Element, words: string): Element[] {
  const literal = escapeRegExp(tidy(words));
  const pattern = new RegExp(literal.replaceAll(' ', String.raw`\s+`), 'i');
  const holders = new Set<Element>();
  const texts = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const holder = node.parentElement;
    const match = pattern.exec(node.nodeValue ?? '');
    if (!match || !holder || holders.has(holder) || !holder.checkVisibility({ visibilityProperty: true })) continue;
    const range = new Range();
    range.setStart(node, match.index);
    range.setEnd(node, match.index + match[0].length);
    soughtWords.set(holder, range);
    holders.add(holder);
  }
  return [...holders];
}

export function rectsOfSoughtWords(element: Element): DOMRect[] {
  return [...(soughtWords.get(element)?.getClientRects() ?? [])];
}
