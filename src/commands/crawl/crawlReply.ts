import type { CrawledPage } from '../../protocol/crawl';
import { TillerError } from '../../protocol/errors';
import type { CrawlJob } from '../../research/crawl/crawlJob';
import type { Reply } from '../command';
import { counted } from '../replies/counted';
import { untrusted, warningFor } from '../replies/untrusted';
import type { CrawlStatus } from './crawlOutput';

/** The mark around a page's text, less its address and title. */
const FRAME_LENGTH = 55;
const MIN_PART_LENGTH = 100;
const MAX_ERRORS_TOLD = 10;

/** A place in the text of all pages, which only ever grows at its end. */
interface Place {
  index: number;
  offset: number;
}

type Entry = CrawlStatus['pages'][number];

export function checkCursor({ pages }: CrawlJob, cursor: string | undefined): Place {
  if (!cursor) return { index: 0, offset: 0 };
  const [, page, within = '0'] = /^(\d+)(?:\.(\d+))?$/.exec(cursor) ?? [];
  const place = { index: Number(page), offset: Number(within) };
  if (place.index <= pages.length && place.offset <= (pages[place.index]?.markdown.length ?? 0)) return place;
  throw new TillerError('invalid_input', 'That is no cursor of this crawl. Leave it out to start at the first page.');
}

export function describeProgress({ pages, errors, queued, isRunning }: CrawlJob): string {
  const counts = [counted(pages.length, 'page')];
  if (errors.length > 0) counts.push(counted(errors.length, 'error'));
  if (queued > 0) counts.push(`${queued} ${isRunning ? 'queued' : 'unread'}`);
  return counts.join(', ');
}

export function briefReply(job: CrawlJob): Reply {
  const hasText = job.isRunning || job.pages.length > 0;
  const next = hasText ? [`Read it with action status, id ${job.id}.`] : [];
  return replyOf(job, next, [], hasText ? '0' : undefined);
}

/** As much of the pages' text as fits. A page that does not is parted at the end of a line. */
export function textReply(job: CrawlJob, from: Place, maxChars: number): Reply {
  const entries: Entry[] = [];
  let { index, offset } = from;
  let room = maxChars;
  for (let page = job.pages[index]; page; page = job.pages[index]) {
    room -= FRAME_LENGTH + page.url.length + page.title.length;
    if (entries.length > 0 && room < page.markdown.length) break;
    const markdown = partOf(page.markdown, offset, Math.max(room, MIN_PART_LENGTH));
    entries.push({ ...entryOf(page, index), markdown, offset });
    room -= markdown.length;
    offset += markdown.length;
    if (offset < page.markdown.length) break;
    index++;
    offset = 0;
  }
  const texts = entries.map(({ url, title, markdown = '' }) => untrusted(markdown, { url, title }));
  const warning = warningFor(texts.join('\n'));
  const cursor = cursorAt(job, { index, offset });
  const lines = [...(warning ? [warning] : []), ...errorLines(job, from), ...texts, ...nextStep(job, cursor, index)];
  return replyOf(job, lines, entries, cursor);
}

/** A line for each page, with the cursor that its text starts at. */
export function listReply(job: CrawlJob, from: Place, maxChars: number): Reply {
  const entries: Entry[] = [];
  const rows: string[] = [];
  let room = maxChars;
  for (const page of job.pages.slice(from.index)) {
    const entry = entryOf(page, from.index + entries.length);
    const row = `${entry.cursor} | ${page.url} | ${page.title} | ${entry.chars}`;
    room -= row.length + 1;
    if (room < 0 && rows.length > 0) break;
    entries.push(entry);
    rows.push(row);
  }
  const index = from.index + entries.length;
  const cursor = cursorAt(job, { index, offset: 0 });
  const table = rows.length > 0 ? ['cursor | url | title | characters', untrusted(rows.join('\n'))] : [];
  return replyOf(job, [...errorLines(job, from), ...table, ...nextStep(job, cursor, index)], entries, cursor);
}

function partOf(text: string, offset: number, length: number): string {
  const part = text.slice(offset, offset + length);
  if (offset + length >= text.length) return part;
  const lineEnd = part.lastIndexOf('\n') + 1;
  return lineEnd > length / 2 ? part.slice(0, lineEnd) : part.replace(/[\ud800-\udbff]$/, '');
}

function entryOf({ markdown, ...facts }: CrawledPage, index: number): Entry {
  return { ...facts, chars: markdown.length, cursor: String(index) };
}

function cursorAt({ isRunning, pages }: CrawlJob, { index, offset }: Place): string | undefined {
  if (!isRunning && index === pages.length) return undefined;
  return offset > 0 ? `${index}.${offset}` : String(index);
}

function nextStep({ pages }: CrawlJob, cursor: string | undefined, index: number): string[] {
  if (cursor === undefined) return [];
  return [index < pages.length ? `More: cursor ${cursor}.` : `More may come: cursor ${cursor}, with waitMs.`];
}

/** They are told with the first page, and not again with each. Their addresses are the site's words. */
function errorLines({ errors }: CrawlJob, { index, offset }: Place): string[] {
  if (errors.length === 0 || index + offset > 0) return [];
  const rows = errors
    .slice(0, MAX_ERRORS_TOLD)
    .map(({ url, message }) => (message.includes(url) ? message : `${url}: ${message}`));
  return [errors.length > rows.length ? `The first ${rows.length} errors:` : 'Errors:', untrusted(rows.join('\n'))];
}

function replyOf(job: CrawlJob, lines: string[], pages: Entry[], cursor: string | undefined): Reply {
  const { id, state, reason, queued } = job;
  const skipped = Object.entries(job.skipped).filter(([, count]) => count > 0);
  const passedOver = skipped.map(([why, count]) => `${count} ${why}`).join(', ');
  const summary = `${state}: ${describeProgress(job)}`;
  const heading = [`Crawl ${id} ${summary}.`, reason, passedOver && `Skipped: ${passedOver}.`].filter(Boolean);
  const data: CrawlStatus = {
    id,
    state,
    url: job.plan.url.href,
    reason,
    failureCode: job.failure?.code,
    pageCount: job.pages.length,
    queued,
    skipped: Object.fromEntries(skipped),
    errors: [...job.errors],
    pages,
    cursor,
    untrustedContent: true,
  };
  return { text: [heading.join(' '), ...lines].join('\n'), data, summary };
}
