import { TillerError } from '../protocol/errors';

const KEPT_TEXTS = 4;

export interface TextPage {
  text: string;
  /** Where the next page starts, if there is one. */
  cursor: string | undefined;
  /** How many characters follow this page. */
  remaining: number;
}

/** Keeps the last few long replies whole, so that their pages join up however the page changes meanwhile. */
export class PagedTexts {
  readonly #texts = new Map<number, string>();
  #lastId = 0;

  /** Returns the function that makes a cursor for an offset in the text. */
  keep(text: string): (offset: number) => string {
    const id = ++this.#lastId;
    this.#texts.set(id, text);
    this.#texts.delete(id - KEPT_TEXTS);
    return (offset) => `${id}.${offset}`;
  }

  page(cursor: string, maxChars: number): TextPage {
    const [, id, offset] = /^(\d+)\.(\d+)$/.exec(cursor) ?? [];
    const whole = this.#texts.get(Number(id));
    const start = Number(offset);
    if (whole === undefined || start > whole.length) {
      throw new TillerError('invalid_input', 'That cursor is unknown or has expired. Call again without a cursor.');
    }
    const end = endOfPage(whole, start, maxChars);
    const remaining = whole.length - end;
    return { text: whole.slice(start, end), cursor: remaining > 0 ? `${id ?? ''}.${end}` : undefined, remaining };
  }
}

/** A page ends after a line if one ends in its second half, else after a word, and never inside a character. */
export function endOfPage(text: string, start: number, maxChars: number): number {
  const limit = start + maxChars;
  if (limit >= text.length) return text.length;
  const window = text.slice(start, limit);
  for (const separator of ['\n', ' ']) {
    const at = window.lastIndexOf(separator);
    if (at >= maxChars / 2) return start + at + 1;
  }
  const splitsPair = (text.codePointAt(limit - 1) ?? 0) > 0xffff;
  return splitsPair && maxChars > 1 ? limit - 1 : limit;
}
