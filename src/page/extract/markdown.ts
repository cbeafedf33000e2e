import TurndownService from 'turndown';
import type { Markdown } from '../../protocol/extractApi';
import { tidy } from '../text';
import { keepMainContent } from './mainContent';
import type { SeenElement } from './seenTree';
import { simpleDomOf } from './simpleDom';

const turndown = new TurndownService({
  headingStyle: 'atx',
  codeBlockStyle: 'fenced',
  bulletListMarker: '-',
  emDelimiter: '*',
  hr: '---',
});

/** Most text has none of these, and is spared fifteen replacements. */
const MAY_BE_MARKUP = /[\\*`[\]_<]|^[-+=#~>\d]/;
const escapeMarkdown = turndown.escape.bind(turndown);
// An underscore inside a word means nothing in Markdown, while text that looks like a tag would be read as one.
export function escapeText(text: string): string {
  if (!MAY_BE_MARKUP.test(text)) return text;
  return escapeMarkdown(text)
    .replace(/(?<=[\p{L}\p{N}])\\_(?=[\p{L}\p{N}])/gu, '_')
    .replace(/<(?=[a-z/!?])/gi, '\\<');
}
turndown.escape = escapeText;

const PARAGRAPH_EDGE = /^(BR|HR|BODY|DIV|P|PRE|TABLE|UL|OL|H\d|BLOCKQUOTE|FIGURE|MAIN|SECTION|ARTICLE)$/;
const ordinals = new WeakMap<Node, number>();

const RULES: Record<string, TurndownService.Rule> = {
  written: { filter: 'data', replacement: (_content, data) => data.getAttribute('value') ?? '' },
  link: { filter: 'a', replacement: (content, link) => linked(content, link.getAttribute('href')) },
  image: { filter: 'img', replacement: (_content, image) => pictured(image) },
  struck: { filter: 'del', replacement: (content) => content.replace(/\S(.*\S)?/g, '~~$&~~') },
  // Without a mark, 10² would read as 102.
  raised: { filter: 'sup', replacement: (content) => (/^[-−+]?\d+$/.test(content) ? `^${content}` : content) },
  heading: {
    filter: ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'],
    replacement: headed,
  },
  lineBreak: { filter: 'br', replacement: (_content, node) => (endsParagraph(node) ? '\n\n' : '  \n') },
  list: {
    filter: ['ul', 'ol'],
    replacement: (content, list) =>
      list.parentNode?.nodeName === 'LI' ? `\n${content.trim()}\n` : `\n\n${content}\n\n`,
  },
  item: { filter: 'li', replacement: listed },
  cell: { filter: ['th', 'td'], replacement: (content) => ` ${inOneCell(content)} |` },
  row: { filter: 'tr', replacement: tableRow },
  codeInCell: {
    filter: (node) => node.localName === 'pre' && node.closest('table') !== null,
    replacement: (_content, { textContent }) =>
      textContent.replace(/\S.*/g, (line) => (line.includes('`') ? `\`\` ${line} \`\`` : `\`${line}\``)),
  },
  table: { filter: 'table', replacement: (content) => `\n\n${content}\n\n` },
};
for (const [name, rule] of Object.entries(RULES)) turndown.addRule(name, rule);

export function markdownOf(tree: SeenElement, scope: 'main' | 'all'): Markdown {
  const inert = simpleDomOf(tree);
  const extent = scope === 'main' ? keepMainContent(inert) : { scope, leftOut: 0 };
  return { ...extent, markdown: turndown.turndown(inert.body) };
}

/** Two breaks in a row, or one beside a block, end a paragraph. Else they would give a line of spaces. */
function endsParagraph({ previousSibling, nextSibling, parentNode }: HTMLElement): boolean {
  const isEdge = (node: Node | null): boolean => PARAGRAPH_EDGE.test((node ?? parentNode)?.nodeName ?? '');
  return isEdge(previousSibling) || isEdge(nextSibling);
}

function destination(url: string): string {
  return url.replace(/[()<> ]/g, (character) => (character === ' ' ? '%20' : `\\${character}`));
}

/** A link cannot span blocks, so of a whole card only its heading or its first words become the link. */
export function linked(content: string, href: string | null): string {
  if (!href || !content.trim()) return content;
  const lines = content.trim().split('\n');
  const words = [/^#+ /, /^(?!!\[|```|\|)\S/, /^!\[/].map((kind) => lines.findIndex((line) => kind.test(line)));
  const chosen = words.find((index) => index >= 0);
  const link = (line: string): string =>
    line.replace(
      /^(#+ |- |> )?(.*\S)/,
      (_all, mark: string | undefined, text: string) => `${mark ?? ''}[${text}](${destination(href)})`,
    );
  const written = lines.map((line, index) => (index === chosen ? link(line) : line)).join('\n');
  return content.startsWith('\n') || lines.length > 1 ? `\n\n${written}\n\n` : written;
}

function headed(content: string, { localName }: HTMLElement): string {
  return tidy(content) ? `\n\n${headingOf(content, localName)}\n\n` : '';
}

export function headingOf(content: string, tag: string): string {
  // A number at its start needs no escape, since a heading is never a list.
  const text = tidy(content).replace(/^(\d+)\\\./, '$1.');
  return `${'#'.repeat(Number(tag[1]))} ${text}`;
}

function pictured(image: HTMLElement): string {
  const alt = image.getAttribute('alt');
  const source = image.getAttribute('src');
  const words = turndown.escape(tidy(alt));
  // An empty `alt` is how a page says that a picture is decoration.
  if (!source || alt === '') return words;
  return `![${words}](${destination(source)})`;
}

function listed(content: string, { parentElement: list }: HTMLElement): string {
  let ordinal: number | undefined;
  if (list?.localName === 'ol') {
    ordinal = ordinals.get(list) ?? firstOrdinal(list.getAttribute('start'));
    ordinals.set(list, ordinal + 1);
  }
  return content.trim() ? `\n${itemOf(content, ordinal)}\n` : '';
}

export function firstOrdinal(start: string | null | undefined): number {
  const ordinal = parseInt(start ?? '', 10);
  return Number.isNaN(ordinal) ? 1 : ordinal;
}

export function itemOf(content: string, ordinal: number | undefined): string {
  const marker = ordinal === undefined ? '- ' : `${ordinal}. `;
  return marker + content.trim().replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`);
}

function inOneCell(content: string): string {
  const lines = content.split('\n').map((line) => line.trim());
  return lines.filter(Boolean).join('<br>').replaceAll('|', '\\|');
}

function tableRow(content: string, row: HTMLElement): string {
  const rule = row.previousElementSibling ? '' : `\n|${' --- |'.repeat(row.childElementCount)}`;
  return `\n|${content}${rule}`;
}
