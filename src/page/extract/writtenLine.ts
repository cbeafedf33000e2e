import { escapeText, linked } from './markdown';
import { isElement, type SeenElement, type SeenNode } from './seenTree';

const MARKS = new Map(Object.entries({ em: '*', i: '*', strong: '**', b: '**' }));

/** The Markdown of text, code, emphasis and links. Undefined if there is anything less simple. */
export function lineOf(nodes: SeenNode[]): string | undefined {
  return piecesOf(nodes)?.replace(/ {2,}/g, ' ').trim();
}

function piecesOf(nodes: SeenNode[]): string | undefined {
  let line = '';
  for (const node of nodes) {
    const piece = isElement(node) ? phraseOf(node) : escapeText(spaced(node));
    if (piece === undefined) return undefined;
    line += piece;
  }
  // Text that came after white space has not been escaped as the start of a line.
  return /^\s+[-+=#>~\d]/.test(line) ? undefined : line;
}

function phraseOf({ tag, flow, isStruck, keepsBreaks, attributes, children }: SeenElement): string | undefined {
  if (flow !== 'inline' || isStruck || keepsBreaks || attributes.role !== undefined) return undefined;
  const [only] = children;
  const code = children.length === 1 && typeof only === 'string' && !only.includes('`') ? spaced(only) : undefined;
  const content = tag === 'code' ? code : piecesOf(children);
  const words = content?.trim();
  const mark = tag === 'code' ? '`' : MARKS.get(tag);
  if (!content || !words || (tag !== 'a' && !mark)) return undefined;
  // A mark has to touch its words.
  return content.replace(words, () => (mark ? mark + words + mark : linked(words, attributes.href ?? null)));
}

function spaced(text: string): string {
  return text.replace(/[ \t\r\n\u00a0]+/g, ' ');
}
