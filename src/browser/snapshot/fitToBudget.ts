import { endOfPage } from '../pagedTexts';
import { findLikeRows, type Run } from './likeRows';
import { isControl, type Line } from './renderLine';

/** Room kept for each `… 12 lines (cursor 1.2345)`. */
const GAP_COST = 40;
const VIEW_SHARE = 0.7;
const OUTLINE_SHARE = 0.35;
const MAX_PIECE_SHARE = 0.25;
/** A folded run keeps a header and first rows, and its last row. */
const ROWS_BEFORE_FOLD = 3;

export interface Fitted {
  text: string;
  /** Where the first part that was left out starts. */
  cursor: string | undefined;
  /** The line behind each line of the text. A gap has none. */
  lines: (Line | undefined)[];
}

/** A line, or a part of a very long one, and where it starts in the whole text. */
interface Piece {
  text: string;
  offset: number;
  line: Line;
  lineIndex: number;
}

/** Chooses what to show of a page that is over budget: what is in view, an outline of the rest, then what follows. */
export function fitToBudget(lines: readonly Line[], maxChars: number, cursorAt: (offset: number) => string): Fitted {
  const pieces = toPieces(lines, Math.ceil(maxChars * MAX_PIECE_SHARE));
  const runs = findLikeRows(lines);
  const folded = foldedLines(runs);
  const unfolded = pieces.filter(({ lineIndex }) => !folded.has(lineIndex));
  const selection = new Selection(pieces);

  const inView = pieces.filter(({ line }) => line.inView);
  selection.addWhileWithin(inView, maxChars * VIEW_SHARE);
  const outlineLimit = Math.min(maxChars, selection.size + maxChars * OUTLINE_SHARE);
  for (let rank = 0; rank <= LAST_OUTLINE_RANK; rank++) {
    selection.addWhileWithin(
      unfolded.filter(({ line }) => outlineRankOf(line) === rank),
      outlineLimit,
    );
  }
  selection.addWhileWithin(inView, maxChars);
  // Fixed bars are in view wherever the page is scrolled to, so the middle line in view tells the place best.
  const place = inView[inView.length >> 1]?.offset ?? 0;
  selection.addWhileWithin(
    unfolded.filter(({ offset }) => offset >= place),
    maxChars,
  );
  selection.addWhileWithin(unfolded.filter(({ offset }) => offset < place).reverse(), maxChars);
  return render(pieces, selection, runs, cursorAt);
}

class Selection {
  size = GAP_COST;
  readonly #indexOf: Map<Piece, number>;
  readonly #chosen = new Set<number>();

  constructor(pieces: Piece[]) {
    this.#indexOf = new Map(pieces.map((piece, index) => [piece, index]));
  }

  has(index: number): boolean {
    return this.#chosen.has(index);
  }

  addWhileWithin(pieces: Piece[], limit: number): void {
    for (const piece of pieces) {
      const index = this.#indexOf.get(piece) ?? 0;
      if (this.has(index)) continue;
      // A piece splits the gap that it is in, shortens it, or closes it.
      const gapsBeside = [index - 1, index + 1].filter(
        (near) => near >= 0 && near < this.#indexOf.size && !this.has(near),
      );
      const size = this.size + piece.text.length + 1 + (gapsBeside.length - 1) * GAP_COST;
      if (size > limit) return;
      this.size = size;
      this.#chosen.add(index);
    }
  }
}

function toPieces(lines: readonly Line[], maxLength: number): Piece[] {
  const pieces: Piece[] = [];
  let offset = 0;
  for (const [lineIndex, line] of lines.entries()) {
    for (let start = 0; start < line.text.length;) {
      const end = endOfPage(line.text, start, maxLength);
      pieces.push({ text: line.text.slice(start, end), offset: offset + start, line, lineIndex });
      start = end;
    }
    offset += line.text.length + 1;
  }
  return pieces;
}

function foldedLines(runs: Run[]): Set<number> {
  const folded = new Set<number>();
  for (const { start, end, count } of runs) {
    const period = (end - start) / count;
    for (let index = start + ROWS_BEFORE_FOLD * period; index < end - period; index++) folded.add(index);
  }
  return folded;
}

const LAST_OUTLINE_RANK = 4;

/** Top headings, then fields and frames, then lesser headings, then buttons, tables and regions. */
function outlineRankOf({ source: { kind, level = 0, parts } }: Line): number | undefined {
  if (kind === 'note') return 0;
  if (kind === 'heading') return level <= 2 ? 0 : level === 3 ? 2 : 4;
  const role = kind === 'row' ? undefined : parts.find(isControl)?.role;
  if (role === undefined || role === 'link' || role === 'clickable') return undefined;
  return role === 'button' || (kind === 'opening' && role !== 'frame') ? 3 : 1;
}

function render(pieces: Piece[], selection: Selection, runs: Run[], cursorAt: (offset: number) => string): Fitted {
  const output: string[] = [];
  const lines: Fitted['lines'] = [];
  let firstCursor: string | undefined;
  let gap: Piece[] = [];
  const closeGap = (): void => {
    const [first] = gap;
    const last = gap.at(-1);
    if (!first || !last) return;
    const cursor = cursorAt(first.offset);
    firstCursor ??= cursor;
    output.push(`… ${describeGap(first.lineIndex, last.lineIndex + 1, runs)} (cursor ${cursor})`);
    lines.push(undefined);
    gap = [];
  };
  for (const [index, piece] of pieces.entries()) {
    if (!selection.has(index)) {
      gap.push(piece);
      continue;
    }
    const continuesLine = gap.length === 0 && pieces[index - 1]?.line === piece.line;
    closeGap();
    output.push(continuesLine ? `${output.pop() ?? ''}${piece.text}` : piece.text);
    if (!continuesLine) lines.push(piece.line);
  }
  closeGap();
  return { text: output.join('\n'), cursor: firstCursor, lines };
}

function describeGap(start: number, end: number, runs: Run[]): string {
  const run = runs.find((candidate) => candidate.start <= start && end <= candidate.end);
  const rows = run ? Math.round(((end - start) * run.count) / (run.end - run.start)) : 0;
  if (rows > 1) return `${rows} like rows`;
  return end - start === 1 ? '1 line' : `${end - start} lines`;
}
