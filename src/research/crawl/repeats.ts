import { createHash } from 'node:crypto';
import type { Reading } from '../reading/readUrl';
import { shapeOf } from './frontier';

const DATED = /\b(19|20)\d\d[-/_]?(0?[1-9]|1[0-2])([-/_]?[0-3]?\d)?\b|calendar|[?&](year|month|week|day|date)=/i;
const DATE_WORDS = /\d+|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*/gi;
const MAX_EMPTY_DATES = 5;

/** Notices pages that say nothing new. */
export class Repeats {
  readonly #texts = new Set<string>();
  readonly #countOfSheet = new Map<string, number>();
  readonly #calendars = new Set<string>();

  /** True if a page with this text has been seen. A link to a part of the page itself is no difference. */
  isCopy({ url, title, markdown }: Reading): boolean {
    if (markdown === '') return false;
    const hash = hashOf(`${title}\n${markdown.replaceAll(`${url.split('#', 1).join('')}#`, '#')}`);
    const isKnown = this.#texts.has(hash);
    this.#texts.add(hash);
    return isKnown;
  }

  /** True, once, when so many dated pages of this one's shape differ only in their dates that there is no end. */
  provesCalendar({ url, markdown }: Reading): boolean {
    const address = new URL(url);
    if (!DATED.test(address.pathname + address.search) || this.isInCalendar(address)) return false;
    const words = new Set(markdown.replace(DATE_WORDS, '').match(/\p{L}+/gu));
    const sheet = hashOf(`${shapeOf(address)} ${[...words].join(' ')}`);
    const count = (this.#countOfSheet.get(sheet) ?? 0) + 1;
    this.#countOfSheet.set(sheet, count);
    if (count < MAX_EMPTY_DATES) return false;
    this.#calendars.add(shapeOf(address));
    return true;
  }

  isInCalendar(url: URL): boolean {
    return this.#calendars.size > 0 && this.#calendars.has(shapeOf(url));
  }
}

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('base64');
}
