import { gridOf, headersOf, holdsData, type Grid, type Slots } from './grid';
import { codeOf, wordsOf } from './plainText';
import { findAll, isElement, isTable, roleOf, type SeenElement, type SeenNode } from './seenTree';

const BLOCK_TAGS =
  /^(p|h[1-6]|ul|ol|li|dl|dt|dd|blockquote|figure|figcaption|hr|main|article|section|nav|aside|header|footer)$/;
const INLINE_TAGS = /^(a|img|br|b|strong|i|em|code|sup|sub|button)$/;
const ALIASES: Record<string, string | undefined> = { kbd: 'code', samp: 'code', tt: 'code' };
/** Readability judges by `class` and `id`. */
const KEPT_ATTRIBUTES = ['class', 'id', 'role', 'href', 'src', 'alt', 'start'];
const LANGUAGE_CLASS = /(?:^|\s)(?:language-|lang-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+)([\w+#.-]+)/;
const NO_LANGUAGE = /^(none|default|plain|plaintext|undefined|null)$/;
/** How far above a code block the wrapper that names its language may be. */
const LANGUAGE_DEPTH = 2;

/**
 * Writes the tree as the few elements that Readability and turndown understand, chosen by how each was laid out.
 * The document has no window, so it loads and runs nothing. No markup is parsed, which Trusted Types would refuse.
 */
export function simpleDomOf(root: SeenElement): Document {
  const inert = document.implementation.createHTMLDocument(document.title);
  new SimpleDomWriter(inert).append(inert.body, root, []);
  return inert;
}

class SimpleDomWriter {
  readonly #document: Document;

  constructor(inert: Document) {
    this.#document = inert;
  }

  /** `above` holds the nearest ancestors, nearest first. */
  append(parent: Element, node: SeenNode, above: SeenElement[]): void {
    if (!isElement(node)) {
      this.#appendText(parent, node, above[0]?.keepsBreaks === true);
      return;
    }
    if (isCodeBlock(node)) {
      parent.append(this.#codeBlock(node, above));
      return;
    }
    const grid = isTable(node) ? gridOf(node) : undefined;
    if (grid && holdsData(node, grid)) {
      this.#appendTable(parent, grid);
      return;
    }

    const tag = tagOf(node);
    const element = this.#create(tag);
    for (const name of KEPT_ATTRIBUTES) {
      const value = name === 'href' ? (node.ref ?? node.attributes.href) : node.attributes[name];
      if (value !== undefined) element.setAttribute(name, value);
    }
    const holder = node.isStruck ? element.appendChild(this.#create('del')) : element;
    this.#appendContent(holder, node, above);
    if (tag === 'a' && !element.textContent.trim() && !element.querySelector('img[alt]:not([alt=""])')) {
      element.replaceChildren(wordsOf(node));
    }
    if (node.flow === 'block' && INLINE_TAGS.test(tag) && tag !== 'br') parent.append(this.#create('div', element));
    else if (node.flow === 'apart') parent.append(' ', element, ' ');
    else parent.append(element);
  }

  #appendContent(parent: Element, element: SeenElement, above: SeenElement[]): void {
    if (element.markdown) {
      // In an attribute its line breaks are kept. The text only keeps the element from counting as empty.
      parent.appendChild(this.#create('data', 'written')).setAttribute('value', element.markdown);
      return;
    }
    if (element.shows !== undefined) this.#appendText(parent, element.shows, true);
    const lineage = [element, ...above].slice(0, LANGUAGE_DEPTH);
    for (const child of element.children) this.append(parent, child, lineage);
  }

  #appendText(parent: Element, text: string, keepsBreaks: boolean): void {
    for (const [index, line] of (keepsBreaks ? text.split('\n') : [text]).entries()) {
      if (index > 0) parent.append(this.#create('br'));
      parent.append(line.replaceAll('\u00a0', ' '));
    }
  }

  #codeBlock(block: SeenElement, above: SeenElement[]): Element {
    const code = this.#create('code', codeOf(block));
    const language = languageOfBlock(block, above);
    if (language) code.className = `language-${language}`;
    return this.#create('pre', code);
  }

  /** Markdown knows one header row and no spans, so the table is written in that shape. */
  #appendTable(parent: Element, grid: Grid): void {
    const cellOf = (tag: string, contents: SeenElement[]): Element => {
      const cell = this.#create(tag);
      for (const [index, content] of contents.entries()) {
        if (index > 0) cell.append(' / ');
        this.#appendContent(cell, content, []);
        if (!cell.textContent.trim() && !cell.querySelector('img')) cell.append(wordsOf(content));
      }
      return cell;
    };
    const rowOf = (slots: Slots): Element => {
      const isBanner = new Set(slots).size === 1;
      const cells = slots.map((cell, column) => cellOf('td', cell && !(isBanner && column > 0) ? [cell] : []));
      return this.#create('tr', ...cells);
    };
    const headers = headersOf(grid);
    const headerCells = [...Array(grid.width).keys()].map((column) => cellOf('th', headers[column] ?? []));
    const table = this.#create('table', this.#create('tr', ...headerCells));
    for (const slots of grid.body) table.append(rowOf(slots));
    if (grid.caption) parent.append(cellOf('p', [grid.caption]));
    parent.append(table);
  }

  #create(tag: string, ...children: (Node | string)[]): Element {
    const element = this.#document.createElement(tag);
    element.append(...children);
    return element;
  }
}

export function isCodeBlock({ tag, flow, keepsBreaks }: SeenElement): boolean {
  return tag === 'pre' || (tag === 'code' && flow === 'block' && keepsBreaks === true);
}

function tagOf(element: SeenElement): string {
  if (roleOf(element) === 'heading') return `h${/^[1-6]$/.exec(element.attributes['aria-level'] ?? '')?.[0] ?? 2}`;
  const tag = ALIASES[element.tag] ?? element.tag;
  if (BLOCK_TAGS.test(tag) || INLINE_TAGS.test(tag)) return tag;
  return element.flow === 'block' || tag === 'iframe' ? 'div' : 'span';
}

/** `above` holds the nearest ancestors, one of which may name it. */
export function languageOfBlock(block: SeenElement, above: SeenElement[]): string | undefined {
  return [...findAll(block, ({ tag }) => tag === 'code'), block, ...above].map(languageOf).find(Boolean);
}

function languageOf({ tag, attributes }: SeenElement): string | undefined {
  const declared =
    attributes['data-language'] ?? attributes['data-lang'] ?? (tag === 'pre' ? attributes.lang : undefined);
  const language = LANGUAGE_CLASS.exec(attributes.class ?? '')?.[1] ?? declared;
  return language && /^[\w+#.-]+$/.test(language) && !NO_LANGUAGE.test(language) ? language.toLowerCase() : undefined;
}
