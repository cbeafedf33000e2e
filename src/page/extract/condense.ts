import { isBlank } from '../text';
import { escapeText, linked } from './markdown';
import { isElement, type SeenElement, type SeenNode } from './seenTree';

const HOLDS_A_LINE = /^(p|dt|dd|li)$/;
const MARKS = new Map(Object.entries({ em: '*', i: '*', strong: '**', b: '**' }));

/**
 * The same content in far fewer elements, since turndown pays dearly for each. Spans that only colour their text are
 * dissolved, and a paragraph of nothing but text, code, emphasis and links is written here.
 */
export function condensed(element: SeenElement): SeenElement {
  // Code is taken from the tree space for space, at little cost.
  if (element.tag === 'pre') return element;
  const children: SeenNode[] = [];
  const add = (node: SeenNode): void => {
    if (!isElement(node)) addText(children, node);
    else if (isWrapper(node) && node.keepsBreaks === element.keepsBreaks) node.children.forEach(add);
    else if (onlyGroupsBlocks(node)) node.children.forEach(add);
    else addElement(children, condensed(node));
  };
  element.children.forEach(add);
  const markdown = HOLDS_A_LINE.test(element.tag) && !element.keepsBreaks ? lineOf(children) : undefined;
  return { ...element, children, markdown: markdown?.replace(/ {2,}/g, ' ').trim() };
}

function addText(children: SeenNode[], text: string): void {
  const last = children.at(-1);
  if (typeof last === 'string') children[children.length - 1] = last + text;
  else if (!last || !isWrittenParagraph(last) || !isBlank(text)) children.push(text);
}

/** Written paragraphs that follow each other become one element. */
function addElement(children: SeenNode[], element: SeenElement): void {
  const last = children.at(-1);
  if (last && isWrittenParagraph(last) && isWrittenParagraph(element)) {
    last.markdown += `\n\n${element.markdown}`;
    last.children.push({ ...element, markdown: undefined });
  } else {
    children.push(element);
  }
}

function isWrittenParagraph(node: SeenNode): node is SeenElement & { markdown: string } {
  return isElement(node) && Boolean(node.markdown) && node.tag !== 'li' && isPlainBlock(node);
}

function isPlainBlock({ flow, isStruck, keepsBreaks, attributes }: SeenElement): boolean {
  return flow === 'block' && !isStruck && !keepsBreaks && attributes.role === undefined;
}

function onlyGroupsBlocks(element: SeenElement): boolean {
  const isBlock = (node: SeenNode): boolean => (isElement(node) ? node.flow === 'block' : isBlank(node));
  return /^(section|dl|dd)$/.test(element.tag) && isPlainBlock(element) && element.children.every(isBlock);
}

function isWrapper({ tag, flow, isStruck, attributes }: SeenElement): boolean {
  const name = attributes.role ?? attributes.title ?? attributes['aria-label'];
  return tag === 'span' && flow === 'inline' && !isStruck && name === undefined;
}

/** Undefined if anything in it is less simple than that. */
function lineOf(nodes: SeenNode[]): string | undefined {
  let line = '';
  for (const node of nodes) {
    const piece = isElement(node) ? phraseOf(node) : escapeText(spaced(node));
    if (piece === undefined) return undefined;
    line += piece;
  }
  // Text that came after white space has not been escaped as the start of a line.
  return /^ +[-+=#>~\d]/.test(line) ? undefined : line;
}

function phraseOf({ tag, flow, isStruck, keepsBreaks, attributes, children }: SeenElement): string | undefined {
  if (flow !== 'inline' || isStruck || keepsBreaks || attributes.role !== undefined) return undefined;
  const [only] = children;
  const code = children.length === 1 && typeof only === 'string' && !only.includes('`') ? spaced(only) : undefined;
  const content = tag === 'code' ? code : lineOf(children);
  const words = content?.trim();
  const mark = tag === 'code' ? '`' : MARKS.get(tag);
  if (!content || !words || (tag !== 'a' && !mark)) return undefined;
  // A mark has to touch its words.
  return content.replace(words, () => (mark ? mark + words + mark : linked(words, attributes.href ?? null)));
}

function spaced(text: string): string {
  return text.replace(/[ \t\r\n\u00a0]+/g, ' ');
}
