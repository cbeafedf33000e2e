// What a page is likely to write differently the next time: clocks, dates, durations and generated ids.

/** Stands in a text for a part that is not known. */
export const UNKNOWN_PART = '\ufffc';

const MONTH = String.raw`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`;
const WEEKDAY = String.raw`(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?`;
const UNIT = '(?:ms|s|m|h|d|sec|min|hr|millisecond|second|minute|hour|day|week|month|year)s?';

const VOLATILE = new RegExp(
  [
    String.raw`\b\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?(?:\s?[ap]\.?m\b\.?)?`,
    String.raw`${WEEKDAY}\b\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}(?:T[\d:.]+Z?)?`,
    String.raw`\b${WEEKDAY}(?:${MONTH} \d{1,2}(?:st|nd|rd|th)?\b|\d{1,2}(?:st|nd|rd|th|\.)? ${MONTH})(?:,? \d{4})?`,
    String.raw`\b(?:\d+ ?|an? |a few )${UNIT} ago\b|\bjust now\b`,
    String.raw`\b\d+(?:[.,]\d+)? ?(?:ms|s|secs?|seconds?|milliseconds?)\b`,
    // Five characters or more, among which a digit is followed by a letter or by three more digits.
    String.raw`#?\b(?=[\w-]{5})[\w-]{0,64}?\d(?:[a-z]|\d{3})[\w-]*`,
    String.raw`#\d+|\b0\.\d{4,}|(?<![\p{Sc}\d.,])\b\d{4,}\b(?![.,]\d)`,
    // Icon fonts draw their glyphs in the private use area.
    String.raw`[\p{Co}${UNKNOWN_PART}]|\[withheld\]`,
  ].join('|'),
  'giu',
);

const LOOSE_ENDS = /^[\s,.;:·|)\]–—-]+|[\s,;·|([–—-]+$/g;
const MAX_PIECE_LENGTH = 80;

export function isVolatile(text: string): boolean {
  return text.search(VOLATILE) >= 0;
}

/** The text itself, or the longest part of it that will read the same next time and is short enough to quote. */
export function steadyPart(text: string): string {
  const pieces = text.slice(0, MAX_PIECE_LENGTH * 10).split(VOLATILE);
  const [longest = ''] =
    pieces.length === 1
      ? pieces
      : pieces.map((piece) => piece.replace(LOOSE_ENDS, '')).sort((a, b) => b.length - a.length);
  if (pieces.length > 1 && !/\p{L}{2}/u.test(longest)) return '';
  if (longest.length <= MAX_PIECE_LENGTH) return longest;
  return longest.slice(0, MAX_PIECE_LENGTH).replace(/\s+\S*$|[\ud800-\udbff]$/, '');
}

/** Equal for two texts that differ only in their numbers and in what is volatile. */
export function shapeOf(text: string): string {
  return text.replace(VOLATILE, '0').replace(/\d+/g, '0');
}
