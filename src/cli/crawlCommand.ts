import type { Command } from 'commander';
import { statusSchema, type CrawlStatus } from '../commands/crawl/crawlOutput';
import { counted } from '../commands/replies/counted';
import type { CrawledPage } from '../protocol/crawl';
import { isErrorCode, TillerError } from '../protocol/errors';
import { MAX_CHARS_LIMIT } from '../protocol/options';
import { resolveTypedPath } from '../runtime/config/optionText';
import { savePage } from '../store/savePage';
import { printProgress, printResult, type Printable } from './printResult';
import { withTools, type RunTool } from './toolRunner';

const POLL_MS = 300;
/** The crawl came to its end, but some of its pages could not be read. */
const EXIT_PARTIAL = 2;

interface Flags {
  json?: boolean;
  out?: string;
  maxPages?: number;
  maxDepth?: number;
  include?: string[];
  exclude?: string[];
  anyOrigin?: boolean;
  ignoreRobots?: boolean;
  sitemaps: boolean;
}

/** A page that was saved has its file in place of its text. */
type Result = Omit<CrawledPage, 'markdown'> & { markdown?: string; file?: string };

export function crawl(url: string, command: Command): Promise<void> {
  const flags = command.opts<Flags>();
  return printResult(
    withTools(command, (run) => crawlWith(run, url, flags), { showsProgress: false }),
    flags.json ?? false,
  );
}

async function crawlWith(run: RunTool, url: string, flags: Flags): Promise<Printable> {
  const { maxPages, maxDepth, include, exclude, sitemaps, out } = flags;
  const ask = async (input: Record<string, unknown>): Promise<CrawlStatus> =>
    statusSchema.parse((await run('browser_crawl', input)).data);
  const rules = { sameOrigin: !flags.anyOrigin, robots: !flags.ignoreRobots, sitemaps };
  let status = await ask({ action: 'start', url, maxPages, maxDepth, include, exclude, ...rules });
  const folder = out === undefined ? undefined : resolveTypedPath(out, process.cwd());
  const results: Result[] = [];
  let text = '';
  let errorsTold = 0;
  while (status.cursor !== undefined) {
    const { id, cursor } = status;
    status = await ask({ action: 'status', id, cursor, waitMs: POLL_MS, maxChars: MAX_CHARS_LIMIT });
    for (const { markdown = '', chars, url, title, depth, isTruncated } of status.pages) {
      text += markdown;
      if (text.length < chars) continue;
      const facts = { url, title, depth, isTruncated };
      // Each is saved as it comes, so that Ctrl+C loses none.
      const file = folder && (await savePage(folder, { ...facts, markdown: text }, results.length));
      results.push(file ? { ...facts, file } : { ...facts, markdown: text });
      text = '';
      printProgress(`${results.length} ${url}`);
    }
    for (const error of status.errors.slice(errorsTold)) printProgress(`${error.code}: ${error.url}: ${error.message}`);
    errorsTold = status.errors.length;
  }
  return outcomeOf(status, results);
}

function outcomeOf(status: CrawlStatus, pages: Result[]): Printable {
  const { state, url, reason, failureCode = 'cancelled', queued, skipped, errors } = status;
  if (state !== 'completed') {
    throw new TillerError(isErrorCode(failureCode) ? failureCode : 'internal', reason ?? 'The crawl was cancelled.');
  }
  const passedOver = Object.entries(skipped).map(([why, count]) => `${count} ${why}`);
  const summary = `Read ${counted(pages.length, 'page')}, with ${counted(errors.length, 'error')}.`;
  const skips = passedOver.length > 0 && `Skipped: ${passedOver.join(', ')}.`;
  printProgress([summary, reason, skips].filter(Boolean).join(' '));
  if (errors.length > 0) process.exitCode = EXIT_PARTIAL;
  const shown = pages.map((page) => page.file ?? `<${page.url}>\n\n${page.markdown ?? ''}\n`);
  return {
    text: shown.join(pages[0]?.file ? '\n' : '\n---\n\n'),
    json: { url, state, reason, queued, skipped, errors, pages, untrustedContent: true },
  };
}
