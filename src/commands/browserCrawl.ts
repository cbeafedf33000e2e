import * as z from 'zod';
import { DEFAULT_CRAWL_DEPTH, DEFAULT_CRAWL_PAGES, MAX_CRAWL_DEPTH, MAX_CRAWL_PAGES } from '../protocol/crawl';
import { TillerError } from '../protocol/errors';
import { within } from '../protocol/within';
import type { CrawlJob } from '../research/crawl/crawlJob';
import { checkPattern } from '../research/crawl/patterns';
import { admitUrl } from './admit';
import { defineCommand, type Call } from './command';
import { crawlOutput } from './crawl/crawlOutput';
import { briefReply, checkCursor, describeProgress, listReply, textReply } from './crawl/crawlReply';
import { refuseUnused } from './refuseUnused';
import { paging } from './replies/pageReply';

const MAX_PATTERNS = 20;
const MAX_PATTERN_LENGTH = 500;
/** Left of a call's time for writing its reply. */
const REPLY_MARGIN_MS = 1000;

const patterns = z.array(z.string().max(MAX_PATTERN_LENGTH)).max(MAX_PATTERNS).optional();
const input = {
  action: z.enum(['start', 'status', 'cancel']).optional(),
  url: z.string().optional(),
  maxPages: z.int().min(1).max(MAX_CRAWL_PAGES).optional(),
  maxDepth: z.int().min(0).max(MAX_CRAWL_DEPTH).optional(),
  include: patterns,
  exclude: patterns,
  sameOrigin: z.boolean().optional(),
  robots: z.boolean().optional(),
  sitemaps: z.boolean().optional(),
  id: z.string().optional(),
  waitMs: z.int().min(0).optional(),
  list: z.boolean().optional(),
  ...paging,
};
type Input = z.output<z.ZodObject<typeof input>>;

/** The inputs that only a start takes. */
export const CRAWL_PLAN = ['url', 'maxPages', 'maxDepth', 'include', 'exclude', 'sameOrigin', 'robots', 'sitemaps'];

export const browserCrawl = defineCommand({
  name: 'browser_crawl',
  title: 'Crawl a site',
  description:
    'Read a site as Markdown, as a job. include, exclude: paths like /docs/*. status gives the text, or with list an index. waitMs waits for the end.',
  effect: 'read',
  input,
  output: crawlOutput,
  async run(call, given) {
    const { action = given.url === undefined ? 'status' : 'start', waitMs = 0, list, cursor, maxChars } = given;
    if (action === 'start') refuseUnused(given, action, [...CRAWL_PLAN, 'waitMs'], ['cursor']);
    else refuseUnused(given, action, ['id', 'waitMs', 'list', 'cursor', 'maxChars'], CRAWL_PLAN);

    const job = action === 'start' ? await start(call, given) : jobOf(call, given.id);
    if (action === 'cancel') {
      job.cancel();
      return briefReply(job);
    }
    const place = checkCursor(job, cursor);
    if (action === 'start' && waitMs === 0) return briefReply(job);
    await awaitEnd(call, job, waitMs);
    return (list ? listReply : textReply)(job, place, maxChars ?? call.options.maxChars);
  },
});

async function start(call: Call, given: Input): Promise<CrawlJob> {
  const { maxPages = DEFAULT_CRAWL_PAGES, maxDepth = DEFAULT_CRAWL_DEPTH, include = [], exclude = [] } = given;
  const { sameOrigin = true, robots = true, sitemaps = true } = given;
  [...include, ...exclude].forEach(checkPattern);
  const url = given.url === undefined ? undefined : await admitUrl(call, given.url);
  if (!url?.protocol.startsWith('http')) {
    throw new TillerError('invalid_input', 'start needs the url of a site, such as https://example.com/docs.');
  }
  // The caller may have left while the person was asked about the address.
  call.signal.throwIfAborted();
  return call.crawls.start(call.caller, { url, maxPages, maxDepth, include, exclude, sameOrigin, robots, sitemaps });
}

/** The named crawl, or else the only one that the caller has started. */
function jobOf({ crawls, caller }: Call, id: string | undefined): CrawlJob {
  if (id) return crawls.get(caller, id);
  const own = crawls.list(caller).filter((job) => job.caller.id === caller.id);
  const [only] = own;
  if (only && own.length === 1) return only;
  const remedy = only ? `Yours are ${own.map((job) => job.id).join(', ')}.` : 'To start one, give a url.';
  throw new TillerError('invalid_input', `Give the id of a crawl. ${remedy}`);
}

async function awaitEnd(call: Call, job: CrawlJob, waitMs: number): Promise<void> {
  if (waitMs === 0) return;
  const unsubscribe = job.onChange.on(() => call.progress(describeProgress(job)));
  const givenUp = new Promise((resolve) => call.signal.addEventListener('abort', resolve));
  const limitMs = Math.max(0, Math.min(waitMs, call.deadline - Date.now() - REPLY_MARGIN_MS));
  await within(limitMs, Promise.race([job.ended, givenUp]));
  unsubscribe();
}
