import * as z from 'zod';
import type { Line } from '../../browser/snapshot/renderLine';
import type { Tab } from '../../browser/tab';
import { REDACTED } from '../../policy/redaction/spans';
import { MAX_CHARS_LIMIT, MIN_CHARS_LIMIT } from '../../protocol/options';
import { shorten } from '../../protocol/shorten';
import { optionalId, type Reply } from '../command';
import { REDACTION_NOTE } from '../redactReply';
import { eventData, writeEvents, type TabEvent } from './faultEvents';
import { untrusted, warningFor, type Attributes } from './untrusted';

/** The input of every command whose reply can be long. */
export const paging = {
  maxChars: z.int().min(MIN_CHARS_LIMIT).max(MAX_CHARS_LIMIT).optional(),
  cursor: optionalId,
};

const MAX_URL_LENGTH = 300;
const MAX_TITLE_LENGTH = 120;
const MAX_EVENTS_SHARE = 0.35;
/** Room kept for the line that says how to get the rest. */
const FOOTER_ROOM = 100;
/** Even the smallest budget has to make progress through a text. */
const MIN_ROOM = 40;

/** What a reply says around the page's text. */
export interface Framing {
  /** The size of the whole reply. The default is the `maxChars` option. */
  maxChars?: number | undefined;
  /** Tiller's own words, which come first. They hold no text from the page. */
  remarks?: string[];
  /** What happened in the tab. They may quote the page. */
  events?: TabEvent[];
  /** Leaves out the address and the title, which the agent already knows. */
  isSamePlace?: boolean;
  /** The structured field that holds the bare text. The default is `content`. */
  field?: string;
  data?: Record<string, unknown>;
  /** As in `Reply`. */
  isExact?: boolean;
}

interface Body {
  text: string;
  cursor?: string | undefined;
  /** Says what was left out, and how to get it. */
  footer?: string | undefined;
  /** Of a snapshot that was cut to fit: the line behind each line of the text. */
  lines?: (Line | undefined)[];
}

/** Sizes a text for the room that is left. `fitsWhole` is the room if nothing is left out, and so no footer is needed. */
export type Fill = (room: number, fitsWhole: number) => Body;

/** Puts a page's text in its untrusted mark, within the budget, with what Tiller has to say around it. */
export function pageReply(tab: Tab, framing: Framing, fill: Fill): Reply {
  const { maxChars = tab.session.options.maxChars, remarks = [], field = 'content' } = framing;
  const { session } = tab;
  const told = writeEvents(framing.events ?? []).map((event) => session.mask(event));
  const events = withinLength(told, maxChars * MAX_EVENTS_SHARE).map((event) => `! ${event}`);
  const attributes = framing.isSamePlace ? {} : placeOf(tab, maxChars);
  const compose = (body: Body, warning: string | undefined): string => {
    const fromPage = [...events, body.text].filter(Boolean).join('\n');
    const marked = fromPage || !framing.isSamePlace ? untrusted(fromPage, attributes) : undefined;
    return [...remarks, warning, marked, body.footer].filter(Boolean).join('\n');
  };
  const fillBeside = (warning: string | undefined): Body => {
    const free = maxChars - compose({ text: ' ' }, warning).length;
    return fill(Math.max(free - FOOTER_ROOM, MIN_ROOM), Math.max(free, MIN_ROOM));
  };

  let body = fillBeside(undefined);
  const shown = [attributes.title, ...events, body.text].join('\n');
  const holdsMask = session.redactor.isOn && (shown.includes(REDACTED) || attributes.url?.includes(REDACTED));
  const warning = [warningFor(shown), holdsMask && REDACTION_NOTE].filter(Boolean).join('\n');
  if (warning && compose(body, warning).length > maxChars) body = fillBeside(warning);
  const place = { session: tab.session.id, tab: tab.id, url: tab.url, title: tab.title };
  const content = { [field]: body.text, cursor: body.cursor, ...eventData(framing.events), untrustedContent: true };
  return { text: compose(body, warning), data: { ...place, ...content, ...framing.data }, isExact: framing.isExact };
}

/** A reply with as much of a text as fits, and a cursor for the rest. */
export function pagedReply(tab: Tab, text: string, framing: Framing = {}): Reply {
  return pageReply(tab, framing, pagesOf(tab, text, framing.isExact));
}

/** The page of an earlier long reply that starts at the cursor. */
export function continuedReply(tab: Tab, cursor: string, framing: Framing = {}): Reply {
  return pageReply(tab, { ...framing, isSamePlace: true }, (room) => pageAt(tab, cursor, room));
}

export function pagesOf(tab: Tab, whole: string, isExact = false): Fill {
  // Masked before it is cut into pages, which could split a secret.
  const text = isExact ? tab.session.control.typed.mask(whole) : tab.session.mask(whole);
  return (room, fitsWhole) => (text.length <= fitsWhole ? { text } : pageAt(tab, tab.pagedTexts.keep(text)(0), room));
}

function pageAt(tab: Tab, start: string, room: number): Body {
  const { text, cursor, remaining } = tab.pagedTexts.page(start, room);
  return { text, cursor, footer: cursor && `${remaining} more characters: pass cursor "${cursor}".` };
}

function placeOf(tab: Tab, maxChars: number): Attributes {
  const hasOwnTitle = !tab.url.includes(tab.title);
  return {
    tab: tab.session.tabs.length > 1 ? tab.id : undefined,
    url: shorten(tab.session.mask(tab.url), Math.min(MAX_URL_LENGTH, Math.floor(maxChars / 8))),
    title: hasOwnTitle
      ? shorten(tab.session.mask(tab.title), Math.min(MAX_TITLE_LENGTH, Math.floor(maxChars / 16)))
      : undefined,
  };
}

function withinLength(lines: string[], limit: number): string[] {
  const kept: string[] = [];
  let length = 0;
  for (const line of lines) {
    if (length + line.length > limit && kept.length > 0) return [...kept, `and ${lines.length - kept.length} more`];
    kept.push(shorten(line, Math.floor(limit)));
    length += line.length;
  }
  return kept;
}
