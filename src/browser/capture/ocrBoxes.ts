import path from 'node:path';
import type { Redactor } from '../../policy/redaction/redactor';
import { spansOfPieces, type Span } from '../../policy/redaction/spans';
import { TillerError } from '../../protocol/errors';
import type { OcrLines, OcrRequest, OcrWord } from '../../protocol/ocrApi';
import type { Box } from '../../protocol/pageApi';
import { askApart } from '../askApart';
import type { Turn } from '../turn';
import { hull } from './boxes';

/** One misread digit fails the check digit, so in a picture the groups of a card are enough. */
const CARD_GROUPS =
  /(?<![\d-])[2-6][\dOlI]{3}([ -])(?:[\dOlI]{4}\1[\dOlI]{4}\1[\dOlI]{4}|[\dOlI]{6}\1[\dOlI]{5})(?![\d-])/g;
/** OCR sees spaces inside a long token. A word that follows one, and looks like this, is taken for more of it. */
const MORE_OF_TOKEN = /\d|[a-z][A-Z]/;
const MIN_TOKEN_WORD = 12;
/** In heights of the line: a gap that no space is as wide as. */
const MAX_GAP = 2.5;

/** Where a PNG shows what must not leave, in its own pixels. It throws if the picture cannot be read. */
export async function ocrBoxes(turn: Turn, assetsDir: string, redactor: Redactor, request: OcrRequest): Promise<Box[]> {
  const lines = await askApart<OcrLines>(request, {
    script: path.join(assetsDir, 'ocr', 'main.js'),
    signal: turn.signal,
    failure: (reason) => {
      const cause = `The picture is withheld: OCR stopped (${reason}) before it had checked it.`;
      const remedy = 'Try a smaller one, or browser_snapshot. If it always fails, Tiller has to be installed again.';
      return new TillerError('redaction_failed', `${cause} ${remedy}`);
    },
  });
  const { typed } = turn.tab.session.control;
  return rejoined(lines).flatMap((words) => {
    const texts = words.map(({ text }) => text);
    const holdsKnown = typed.isIn(texts.join(' ')) || typed.isIn(texts.join(''));
    return boxesOfRuns(words, holdsKnown ? new Set(words.keys()) : sensitiveWords(texts, redactor));
  });
}

function sensitiveWords(texts: string[], redactor: Redactor): Set<number> {
  const parts = [(text: string): Span[] => redactor.find(text), findCardGroups].flatMap((find) =>
    spansOfPieces(texts, ' ', find),
  );
  const found = new Set(parts.map(({ piece }) => piece));
  let isInToken = false;
  for (const [index, text] of texts.entries()) {
    isInToken = startsToken(redactor, text) || (isInToken && MORE_OF_TOKEN.test(text));
    if (isInToken) found.add(index);
  }
  return found;
}

function findCardGroups(text: string): Span[] {
  return [...text.matchAll(CARD_GROUPS)].map(({ 0: card, index }) => ({ start: index, end: index + card.length }));
}

/** A long token is misread somewhere, so its start has to be enough, as it is for one that was cut off. */
function startsToken(redactor: Redactor, word: string): boolean {
  const start = /[A-Za-z][\w.-]*/.exec(word)?.[0] ?? '';
  return word.length >= MIN_TOKEN_WORD && !/\d{7}$/.test(start) && redactor.find(`${start}…`).length > 0;
}

/** One box for each run of chosen words. */
function boxesOfRuns(words: OcrWord[], chosen: Set<number>): Box[] {
  const boxes: Box[] = [];
  for (const [index, { box }] of words.entries()) {
    if (!chosen.has(index)) continue;
    const before = chosen.has(index - 1) ? boxes.pop() : undefined;
    boxes.push(hull(box, before ?? box));
  }
  return boxes;
}

/** Tesseract parts a line at a wide space, such as those between a card's groups. */
function rejoined(lines: OcrLines): OcrLines {
  const rows: OcrWord[][] = [];
  const leftOf = (line: OcrWord[]): number => line[0]?.box.x ?? 0;
  for (const line of lines.toSorted((a, b) => leftOf(a) - leftOf(b))) {
    const row = rows.find((each) => goesOn(each.at(-1)?.box, line[0]?.box));
    if (row) row.push(...line);
    else rows.push(line);
  }
  return rows;
}

function goesOn(left: Box | undefined, right: Box | undefined): boolean {
  if (!left || !right) return false;
  const height = Math.max(left.height, right.height);
  const gap = right.x - left.x - left.width;
  const rise = Math.abs(left.y + left.height / 2 - right.y - right.height / 2);
  return gap >= 0 && gap < MAX_GAP * height && rise < height / 2;
}
