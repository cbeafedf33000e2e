import { escapeRegExp } from '../../protocol/escapeRegExp';
import { shorten } from '../../protocol/shorten';
import { plainText, type Line } from './renderLine';

const MAX_CONTEXT_LENGTH = 160;

export interface Found {
  count: number;
  lines: string[];
}

/** Case, accents, spacing and width do not count. */
function comparable(text: string): string {
  return withoutAccents(text).toLowerCase();
}

/**
 * Stricter than a search, since it passes for proof. The text has to start a word, and a capital at its start counts:
 * neither "Unsaved" nor "Not saved" says "Saved", nor "13 items" "3 items".
 */
export function says(whole: string, text: string): boolean {
  const [shown, wanted] = [withoutAccents(whole), withoutAccents(text).trim()];
  const needsCapital = /^\p{Lu}\p{Ll}/u.test(wanted);
  const after = /\d$/.test(wanted) ? String.raw`(?!\d)` : '';
  const matches = [...shown.matchAll(new RegExp(boundaryBefore(wanted) + escapeRegExp(wanted) + after, 'giu'))];
  return matches.some(([found]) => !needsCapital || found.startsWith(wanted.charAt(0)));
}

function boundaryBefore(text: string): string {
  if (/^\d/.test(text)) return String.raw`(?<!\d)`;
  return /^\p{Ll}/u.test(text) ? String.raw`(?<!\p{Ll})` : '';
}

function withoutAccents(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s+/g, ' ');
}

/** The lines that hold the text, each with the line on either side, its heading and its table's first row. */
export function findLines(lines: readonly Line[], text: string): Found {
  const wanted = comparable(text).trim();
  const matches = new Set<number>();
  const context = new Set<number>();
  let heading = -1;
  let firstRow = -1;
  for (const [index, line] of lines.entries()) {
    const { kind } = line.source;
    if (kind === 'heading') heading = index;
    if (kind !== 'row') firstRow = -1;
    else if (firstRow < 0) firstRow = index;
    if (!comparable(line.text).includes(wanted) && !comparable(plainText(line)).includes(wanted)) continue;
    matches.add(index);
    // A row is a whole record, and its neighbours are other records.
    for (const near of kind === 'row' ? [heading, firstRow] : [heading, index - 1, index + 1]) context.add(near);
  }

  const shown: string[] = [];
  let last = -1;
  for (const [index, line] of lines.entries()) {
    if (!matches.has(index) && !context.has(index)) continue;
    if (last >= 0 && index > last + 1) shown.push('…');
    shown.push(matches.has(index) ? line.text : shorten(line.text, MAX_CONTEXT_LENGTH));
    last = index;
  }
  return { count: matches.size, lines: shown };
}
