import { diffArrays } from 'diff';

const MAX_CODE_LENGTH = 120;
const CODE_BEFORE_COLUMN = 40;
const MAX_DIFF_MS = 200;
const WORDS = /[\p{L}\p{N}_$]+/gu;

/** What Vite writes before a module's first line. */
const PRELUDE =
  /^(import\.meta\.env = \{[^}]*\};|import \{ ?(createHotContext|injectQuery) [^;]*;|import\.meta\.hot = [^;]*;)*/;
/** What else dev servers and bundlers change in a line as they serve it. */
const ADDITIONS = [
  PRELUDE,
  /(?<=\b(?:from|import) ?)["'][^"']*["']/g,
  /\?t=\d{13}/g,
  /\/[/*][#@] source(Mapping)?URL=.*/,
  /^\s*export (?=(async )?function|class|const|let)/,
];
/** How webpack writes the use of an imported name. */
const WEBPACK_IMPORT =
  /\(0,\w{1,200}__WEBPACK_IMPORTED_MODULE_\d+__\.(\w+)\)|\b\w{1,200}__WEBPACK_IMPORTED_MODULE_\d+__\.(\w+)/g;

/** A line and a column, from 0. */
export interface Spot {
  line: number;
  column: number;
}

export function linesOf(text: string): string[] {
  return text.replace(/^\ufeff/, '').split(/\r\n|\r|\n/);
}

export function spotOf(text: string, offset: number): Spot {
  const before = linesOf(text.slice(0, offset));
  return { line: before.length - 1, column: before.at(-1)?.length ?? 0 };
}

export function wordsOf(text: string): string[] {
  return text.match(WORDS) ?? [];
}

/** The lines as they are compared: without their indents, or what was added in serving them. */
export function comparableLines(text: string): string[] {
  const bare = (line: string): string =>
    ADDITIONS.reduce((rest, addition) => rest.replace(addition, ''), withImportsAsWritten(line));
  // Only the start of a long line can have been added to, and the patterns would be slow on the whole.
  return linesOf(text).map((line) => (bare(line.slice(0, 2000)) + line.slice(2000)).trim());
}

function withImportsAsWritten(line: string): string {
  return line.includes('__WEBPACK_') ? line.replace(WEBPACK_IMPORT, '$1$2') : line;
}

/** From 0 to 1: how many of the lines that say something are in both. 1 is kept for texts that are the same. */
export function likeness(served: readonly string[], onDisk: readonly string[]): number {
  if (served.join('\n').trimEnd() === onDisk.join('\n').trimEnd()) return 1;
  const telling = (lines: readonly string[]): Set<string> => new Set(lines.filter((line) => /\w\w/.test(line)));
  const [ours, theirs] = [telling(served), telling(onDisk)];
  const shared = [...ours].filter((line) => theirs.has(line)).length;
  // Mostly by the shorter text, since a server may add a great deal to a small file.
  const ofShorter = shared / Math.max(1, Math.min(ours.size, theirs.size));
  return 0.79 * ofShorter + (0.2 * shared) / Math.max(1, ours.size, theirs.size);
}

/** Where a served line is in the file now. One that is gone gives the line that is most like it, among its successors. */
export function followLine(served: string[], onDisk: string[], line: number): { line: number; isSame: boolean } {
  const changes = diffArrays(served, onDisk, { timeout: MAX_DIFF_MS }) ?? [];
  let [from, to] = [0, 0];
  for (const [index, { added, removed, count }] of changes.entries()) {
    if (!added && line < from + count) {
      if (!removed) return { line: to + line - from, isSame: true };
      const next = changes[index + 1];
      const successors = next?.added ? next.value : [];
      const near = Math.min(to + mostAlike(served[line] ?? '', successors), onDisk.length - 1);
      return onlyCopy(served, onDisk, line) ?? { line: near, isSame: false };
    }
    if (!added) from += count;
    if (!removed) to += count;
  }
  return onlyCopy(served, onDisk, line) ?? { line: Math.min(line, onDisk.length - 1), isSame: false };
}

/** A diff takes a block that was moved for one removed and another added. */
function onlyCopy(served: string[], onDisk: string[], line: number): { line: number; isSame: true } | undefined {
  const text = served[line] ?? '';
  const isOnce = (lines: string[]): boolean => lines.includes(text) && lines.indexOf(text) === lines.lastIndexOf(text);
  return isOnce(served) && isOnce(onDisk) ? { line: onDisk.indexOf(text), isSame: true } : undefined;
}

function mostAlike(line: string, candidates: string[]): number {
  const words = new Set(wordsOf(line));
  const scores = candidates.map((candidate) => wordsOf(candidate).filter((word) => words.has(word)).length);
  return scores.reduce((best, score, index) => (score > (scores[best] ?? 0) ? index : best), 0);
}

export function withoutPrelude(line: string): string {
  return line.replace(PRELUDE, '');
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** A line as replies quote it. */
export function excerpt(line: string, column: number): string {
  const whole = withImportsAsWritten(line).trim();
  const isLong = whole.length > MAX_CODE_LENGTH;
  const start = isLong ? Math.max(0, column - indentOf(line) - CODE_BEFORE_COLUMN) : 0;
  const end = start + MAX_CODE_LENGTH;
  const part = whole.slice(start, end).replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/gu, ' ');
  return `${start > 0 ? '…' : ''}${part}${end < whole.length ? '…' : ''}`;
}
