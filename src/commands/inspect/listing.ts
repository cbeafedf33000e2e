import { maskAll, maskPasswords } from '../../browser/actions/filledPasswords';
import { closedEntries } from '../../browser/approvals/closedContent';
import type { BoundedLog } from '../../browser/boundedLog';
import type { Stack } from '../../browser/inspect/stack';
import type { Tab } from '../../browser/tab';
import type { Trail } from '../../locate/faults';
import { firstPlaces } from '../../locate/firstPlaces';
import { TillerError } from '../../protocol/errors';
import { shorten } from '../../protocol/shorten';
import type { SourcePlace } from '../../protocol/sourcePlace';
import type { Reply } from '../command';
import { pagedReply, pageReply, pagesOf, type Fill } from '../replies/pageReply';

const MAX_URL_LENGTH = 200;

export interface ListRequest {
  after?: number | undefined;
  find?: string | undefined;
  maxChars?: number | undefined;
}

export interface Listing<Entry extends { id: number }> {
  log: BoundedLog<Entry>;
  /** What the entries are called, in the plural. Also the structured field that holds them. */
  noun: string;
  /** When an entry was made. Those of a time when a person held the tab are left out. */
  timeOf?: (entry: Entry) => number;
  matches: (entry: Entry) => boolean;
  /** For entries that lead to a line of the app. */
  trailOf?: (entry: Entry) => Trail;
  linesOf: (entries: Entry[], places: Map<Entry, SourcePlace>) => string[];
  dataOf: (entry: Entry) => object;
}

/** Lists a log in order. Over budget it shows the newest entries, or from `after` on with a cursor for the rest. */
export async function listReply<Entry extends { id: number }>(
  tab: Tab,
  { after, maxChars }: ListRequest,
  { log, noun, timeOf, matches, trailOf, linesOf, dataOf }: Listing<Entry>,
): Promise<Reply> {
  const { lastId, dropped } = log;
  if (after !== undefined && after > lastId) {
    throw new TillerError(
      'invalid_input',
      `after is past the last of these ${noun}, ${lastId}. Check the kind and tab.`,
    );
  }
  const logged = log.after(after ?? 0);
  const isClosed = closedEntries(tab);
  const open = logged.filter((entry) => !isClosed(entry));
  const all = open.filter((entry) => !timeOf || !tab.session.control.wasHeldAt(tab, timeOf(entry)));
  const entries = all.filter(matches);
  const count = entries.length === all.length ? `${all.length}` : `${entries.length} of ${all.length}`;
  const remarks = [`Listed ${noun}: ${count}.${lastId > 0 ? ` For newer ones pass after ${lastId}.` : ''}`];
  if (dropped > (after ?? 0)) remarks.push(`The log is full: its oldest ${dropped} ${noun} were dropped.`);
  if (all.length < open.length) remarks.push(`Withheld, as a person held the tab: ${open.length - all.length}.`);
  if (open.length < logged.length) remarks.push(`Withheld, as their site is closed: ${logged.length - open.length}.`);
  const places = trailOf ? await firstPlaces(tab, entries, trailOf) : new Map<Entry, SourcePlace>();
  const lines = linesOf(entries, places).map((line) => maskAll(tab.session, line));
  const withPlace = (entry: Entry): object => ({
    ...dataOf(entry),
    ...(places.has(entry) && { place: places.get(entry) }),
  });
  const data = { [noun]: entries.map(withPlace), lastId, dropped };
  const fill = after === undefined ? newestOf(tab, lines) : pagesOf(tab, lines.join('\n'));
  return pageReply(tab, { maxChars, remarks, isSamePlace: true, data }, fill);
}

/** One entry whole. It is masked before it is cut into pages, which could split a password. */
export function entryReply(tab: Tab, lines: string[], data: Record<string, unknown>, maxChars?: number): Reply {
  return pagedReply(tab, maskPasswords(tab.session, lines.join('\n')), { maxChars, isSamePlace: true, data });
}

function newestOf(tab: Tab, lines: string[]): Fill {
  const whole = lines.join('\n');
  return (room, fitsWhole) => {
    let start = lines.length;
    for (let used = 0; start > 0; start--) {
      used += (lines[start - 1]?.length ?? 0) + 1;
      if (used > room) break;
    }
    if (whole.length <= fitsWhole || start === lines.length) return pagesOf(tab, whole)(room, fitsWhole);
    return { text: lines.slice(start).join('\n'), footer: `${start} earlier lines: pass after 0, or a filter.` };
  };
}

export function entryOf<Entry extends { id: number }>(log: BoundedLog<Entry>, id: number, noun: string): Entry {
  const entry = log.get(id);
  if (entry) return entry;
  const cause = id <= log.dropped ? `The log is full, and has dropped ${noun} ${id}.` : `There is no ${noun} ${id}.`;
  throw new TillerError('not_found', `${cause} List this tab's again with browser_inspect.`);
}

export function refuseIfHeldAt(tab: Tab, time: number, noun: string): void {
  if (!tab.session.control.wasHeldAt(tab, time)) return;
  throw new TillerError('forbidden', `That ${noun} is withheld: a person held the tab, and it may hold their typing.`);
}

/** What is masked is not searched, or it could be guessed a character at a time. */
export function includesText(tab: Tab, find: string | undefined, ...texts: (string | undefined)[]): boolean {
  const includes = (text: string, part: string): boolean => tab.session.mask(text).toLowerCase().includes(part);
  return find === undefined || texts.some((text) => text !== undefined && includes(text, find.toLowerCase()));
}

/** An address, without the origin if that is the tab's own. */
export function shortUrl(tab: Tab, url: string): string {
  const origin = /^https?:\/\/[^/]+(?=\/)/.exec(tab.url)?.[0];
  return shorten(origin && url.startsWith(`${origin}/`) ? url.slice(origin.length) : url, MAX_URL_LENGTH);
}

export function positionOf(tab: Tab, { url, lineNumber, columnNumber }: Stack[number]): string {
  return `${shortUrl(tab, url) || '<anonymous>'}:${lineNumber + 1}:${columnNumber + 1}`;
}
