import { escapeText, linked } from './markdown';
import { isElement, type SeenElement, type SeenNode } from './seenTree';

const HOLDS_A_LINE = /^(p|dt|dd|li)$/;
const MARKS: Record<string, string | undefined> = { em: '*', i: '*', strong: '**', b: '**' };

/**
 * The same content in far fewer elements, since turndown pays dearly for each. Spans that only colour their text are
 * dissolved, and a paragraph of nothing but text, code, emphasis and links is written here.
 */
export function condensed(element: SeenElement): SeenElement {
  const children: SeenNode[] = [];
  const add = (node: SeenNode): void => {
    const last = children.at(-1);
    if (!isElement(node) && typeof last === 'string') children[children.length - 1] = last + node;
    else if (!isElement(node)) children.push(node);
    else if (isWrapper(node) && node.keepsBreaks === element.keepsBreaks) node.children.forEach(add);
    else children.push(condensed(node));
  };
  element.children.forEach(add);
  const markdown = HOLDS_A_LINE.test(element.tag) && !element.keepsBreaks ? lineOf(children) : undefined;
  return { ...element, children, markdown: markdown?.replace(/ {2,}/g, ' ').trim() };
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
  if (!content || content !== content.trim()) return undefined;
  if (tag === 'a') return linked(content, attributes.href ?? null);
  const mark = tag === 'code' ? '`' : MARKS[tag];
  return typeof mark === 'string' ? mark + content + mark : undefined;
}

function spaced(text: string): string {
  return text.replace(/[ \t\r\n\u00a0]+/g, ' ');
}
