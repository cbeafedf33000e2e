import { randomBytes } from 'node:crypto';
import type { Caller } from '../../protocol/caller';
import type { CrawledPage, CrawlError, CrawlState, SkipReason } from '../../protocol/crawl';
import { Emitter } from '../../protocol/emitter';
import { TillerError } from '../../protocol/errors';
import { shorten } from '../../protocol/shorten';
import type { CrawlPlan } from './plan';

const MAX_PAGE_CHARS = 2_000_000;
const MAX_CHARS = 20_000_000;
const MAX_TITLE_LENGTH = 300;
const MAX_MESSAGE_LENGTH = 500;

/** One crawl's progress and results. Nothing is added once it has ended. */
export class CrawlJob {
  readonly id = `c${randomBytes(4).toString('hex')}`;
  readonly caller: Caller;
  readonly plan: CrawlPlan;
  readonly pages: CrawledPage[] = [];
  readonly errors: CrawlError[] = [];
  readonly skipped: Partial<Record<SkipReason, number>> = {};
  readonly onChange = new Emitter();
  /** Resolves when it ends, in whatever state. */
  readonly ended: Promise<void>;
  state: CrawlState = 'running';
  /** Why it ended, unless it came to the site's end. */
  reason: string | undefined;
  failure: TillerError | undefined;
  /** How many addresses are known and still to be read. */
  queued = 1;
  chars = 0;
  readonly #lifetime = new AbortController();

  constructor(caller: Caller, plan: CrawlPlan) {
    this.caller = caller;
    this.plan = plan;
    this.ended = new Promise((resolve) => this.signal.addEventListener('abort', () => resolve()));
  }

  get signal(): AbortSignal {
    return this.#lifetime.signal;
  }

  get isRunning(): boolean {
    return this.state === 'running';
  }

  get isFull(): boolean {
    return this.chars >= MAX_CHARS;
  }

  addPage(page: CrawledPage): void {
    if (!this.isRunning) return;
    const isTruncated = page.markdown.length > MAX_PAGE_CHARS;
    // A slice alone would keep the whole text in memory.
    const cut = isTruncated && {
      markdown: Buffer.from(page.markdown.slice(0, MAX_PAGE_CHARS)).toString(),
      isTruncated,
    };
    this.pages.push({ ...page, title: shorten(page.title, MAX_TITLE_LENGTH), ...cut });
    this.chars += Math.min(page.markdown.length, MAX_PAGE_CHARS);
    this.onChange.emit();
  }

  addError(error: CrawlError): void {
    if (!this.isRunning) return;
    this.errors.push({ ...error, message: shorten(error.message, MAX_MESSAGE_LENGTH) });
    this.onChange.emit();
  }

  countSkipped(reason: SkipReason, change = 1): void {
    if (this.isRunning) this.skipped[reason] = (this.skipped[reason] ?? 0) + change;
  }

  setQueued(queued: number): void {
    if (!this.isRunning || queued === this.queued) return;
    this.queued = queued;
    this.onChange.emit();
  }

  complete(reason: string | undefined): void {
    this.#end('completed', reason);
  }

  cancel(reason?: string): void {
    this.#end('cancelled', reason);
  }

  fail(failure: TillerError): void {
    if (this.isRunning) this.failure = failure;
    this.#end('failed', shorten(failure.message, MAX_MESSAGE_LENGTH));
  }

  #end(state: CrawlState, reason: string | undefined): void {
    if (!this.isRunning) return;
    this.state = state;
    this.reason = reason;
    this.#lifetime.abort(new TillerError('cancelled', 'The crawl has ended.'));
    this.onChange.emit();
  }
}
