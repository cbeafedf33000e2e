import { isBlank } from '../text';
import { firstOrdinal, headingOf, itemOf } from './markdown';
import { codeOf } from './plainText';
import { isElement, type SeenElement, type SeenNode } from './seenTree';
import { languageOfBlock } from './simpleDom';
import { lineOf } from './writtenLine';

const HOLDS_CONTENT = /^(p|div|span|dt|dd|li|td|th|h[1-6]|blockquote)$/;
const PARAGRAPH = /^(p|div|span|dt|dd)$/;
const LIST = /^[uo]l$/;
const HEADING = /^h[1-6]$/;

type Written = SeenElement & { markdown: string };

export function isPlainBlock({ flow, isStruck, keepsBreaks, attributes }: SeenElement): boolean {
  return flow === 'block' && !isStruck && !keepsBreaks && attributes.role === undefined;
}

/** Its Markdown needs nothing more than an empty line on each side. */
export function isWrittenParagraph(node: SeenNode): node is Written {
  return isWritten(node) && PARAGRAPH.test(node.tag);
}

/** The Markdown of an element's condensed children. Undefined if they are left to turndown. */
export function contentOf(element: SeenElement, children: SeenNode[]): string | undefined {
  const isList = LIST.test(element.tag);
  if (element.flow !== 'block' || element.keepsBreaks) return undefined;
  if (!isList && !HOLDS_CONTENT.test(element.tag)) return undefined;
  const parts = children.filter((node) => isElement(node) || !isBlank(node));
  if (isList) return itemsOf(element, parts);
  const [only] = parts;
  return only && parts.length === 1 && isWrittenParagraph(only) ? only.markdown : lineOf(children);
}

/** A heading, a quotation or a list whose content is written gets its marks, and can then join the paragraphs around it. */
export function asParagraph(element: SeenElement, parent: SeenElement | undefined): SeenElement {
  if (!isWritten(element)) return element;
  const { tag, markdown } = element;
  if (HEADING.test(tag)) return paragraphOf(element, headingOf(markdown, tag));
  if (tag === 'blockquote') return paragraphOf(element, markdown.replace(/^/gm, '> '));
  // No empty line parts a list from the item that it is in.
  return LIST.test(tag) && parent?.tag !== 'li' ? paragraphOf(element, markdown) : element;
}

export function codeAsParagraph(block: SeenElement, above: SeenElement[]): SeenElement {
  const code = codeOf(block);
  if (!code) return block;
  const longestInside = (code.match(/^`{3,}/gm) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longestInside + 1);
  return paragraphOf(block, `${fence}${languageOfBlock(block, above) ?? ''}\n${code}\n${fence}`);
}

function isWritten(node: SeenNode): node is Written {
  return isElement(node) && Boolean(node.markdown) && isPlainBlock(node);
}

function itemsOf({ tag, attributes }: SeenElement, items: SeenNode[]): string | undefined {
  if (!items.every(isWritten) || items.some((item) => item.tag !== 'li')) return undefined;
  const first = tag === 'ol' ? firstOrdinal(attributes.start) : undefined;
  return items.map(({ markdown }, index) => itemOf(markdown, first === undefined ? first : first + index)).join('\n');
}

function paragraphOf(source: SeenElement, markdown: string): SeenElement {
  return { tag: 'div', attributes: {}, flow: 'block', children: [source], markdown };
}
