import type { SkipReason } from '../../protocol/crawl';
import { TillerError, toTillerError } from '../../protocol/errors';
import type { Reading } from '../reading/readUrl';
import type { Browsers } from '../reading/spread';
import { withoutTracking } from '../sameAddress';
import type { CrawlJob } from './crawlJob';
import { Fetcher, WIDTH, type ReaderServices } from './fetcher';
import { Frontier } from './frontier';
import type { CrawlPlan, Stop } from './plan';
import { Repeats } from './repeats';
import { loadRobots, NO_RULES, saysNofollow, type Robots } from './robots';
import { Scope } from './scope';
import { MAX_SITEMAP_BYTES, parseSitemap } from './sitemaps';

const MAX_ROBOTS_BYTES = 10 * 1024 * 1024;
const MAX_SITEMAPS = 10;
const MAX_KNOWN = 100_000;
const MAX_URL_LENGTH = 2000;
/** Errors and duplicates. A site that has nothing else would otherwise be asked for ever. */
const MAX_FRUITLESS = 100;

/** Walks one site, breadth first, and tells its job what it finds. */
export class Crawler {
  readonly #job: CrawlJob;
  readonly #plan: CrawlPlan;
  readonly #fetcher: Fetcher;
  readonly #scope: Scope;
  readonly #frontier = new Frontier();
  readonly #repeats = new Repeats();
  readonly #robots = new Map<string, Promise<Robots>>();
  /** Every address that has been met, with the reason if it was passed over. */
  readonly #known = new Map<string, SkipReason | undefined>();
  readonly #read = new Set<string>();
  readonly #closedOrigins = new Set<string>();
  readonly #sitemapsRead = new Set<string>();
  #sitemaps: string[] | undefined;
  #fruitless = 0;

  constructor(job: CrawlJob, browsers: Browsers, services: ReaderServices) {
    this.#job = job;
    this.#plan = job.plan;
    this.#fetcher = new Fetcher(browsers, services);
    this.#scope = new Scope(job.plan);
  }

  /** Gives the reason if it stopped before the site's end. It throws if the first page cannot be read. */
  async run(): Promise<string | undefined> {
    await this.#readStart();
    const active = new Set<Promise<void>>();
    while (this.#job.isRunning) {
      const limit = this.#limitReached();
      const hasRoom = !limit && active.size < WIDTH && this.#job.pages.length + active.size < this.#plan.maxPages;
      const stop = hasRoom ? this.#frontier.take() : undefined;
      if (stop) {
        const visit: Promise<void> = this.#visit(stop).finally(() => active.delete(visit));
        active.add(visit);
        continue;
      }
      this.#job.setQueued(this.#frontier.size + active.size);
      if (active.size > 0) await Promise.race(active);
      else if (limit) return this.#frontier.size > 0 ? limit : undefined;
      else if (!(await this.#readNextSitemap())) break;
    }
    return this.#closedOrigins.has(this.#scope.origin) ? 'The server asked to be left alone.' : undefined;
  }

  #limitReached(): string | undefined {
    if (this.#job.pages.length >= this.#plan.maxPages) {
      return `It stopped at its limit of ${this.#plan.maxPages} pages.`;
    }
    if (this.#job.isFull) return 'It stopped at the most text that a crawl may hold.';
    return this.#fruitless >= MAX_FRUITLESS ? `It stopped after ${MAX_FRUITLESS} errors and duplicates.` : undefined;
  }

  /** The patterns do not apply to it: it may only be the way to the pages that they name. */
  async #readStart(): Promise<void> {
    const { url } = this.#plan;
    const check = async (hop: URL): Promise<void> => {
      if (!this.#scope.reaches(hop) && !this.#scope.isAliasOfStart(hop)) {
        const cause = `${url.href} redirects to another origin, ${hop.origin}.`;
        throw new TillerError('blocked_by_policy', `${cause} Start there, if that is the site that you want.`);
      }
      if ((await this.#robotsOf(hop)).allows(hop)) return;
      throw new TillerError('blocked_by_policy', `The site's robots.txt does not allow ${hop.href} to be crawled.`);
    };
    await check(url);
    const reading = await this.#fetcher.page(url, check);
    this.#scope.origin = new URL(reading.url).origin;
    this.#known.set(keyOf(url), undefined);
    this.#keep({ url, depth: 0 }, reading);
  }

  async #visit(stop: Stop): Promise<void> {
    const { url } = stop;
    try {
      if (this.#read.has(keyOf(url))) return;
      if (!(await this.#robotsOf(url)).allows(url)) {
        this.#job.countSkipped('robots');
        return;
      }
      this.#keep(stop, await this.#fetcher.page(url, (hop) => this.#checkHop(hop)));
    } catch (thrown) {
      this.#noteFailure(stop, toTillerError(thrown));
    }
  }

  async #checkHop(hop: URL): Promise<void> {
    const refuse = (why: string): never => {
      throw new TillerError('blocked_by_policy', `It redirects to ${hop.href}, which ${why}.`);
    };
    const objection = this.#scope.objectionTo(hop);
    if (objection === 'origin') refuse('is on another origin');
    if (objection) refuse(objection === 'file' ? 'is no page' : 'the patterns leave out');
    if (!(await this.#robotsOf(hop)).allows(hop)) refuse('robots.txt does not allow');
  }

  #noteFailure({ url, from }: Omit<Stop, 'depth'>, error: TillerError): void {
    // An origin that is closed costs one error, not one for each of its pages.
    if (this.#closedOrigins.has(url.origin)) return;
    if (error === this.#fetcher.paceOf(url).failure) {
      this.#closedOrigins.add(url.origin);
      this.#frontier.drop(({ origin }) => origin === url.origin);
    }
    this.#fruitless++;
    this.#job.addError({ url: url.href, code: error.code, message: error.message, from });
  }

  #keep({ depth, from }: Stop, reading: Reading): void {
    const url = new URL(reading.url);
    const key = keyOf(url);
    const isNew = !this.#read.has(key);
    this.#read.add(key);
    this.#remember(key, undefined);
    if (isNew && !this.#repeats.isCopy(reading)) {
      this.#job.addPage({ url: key, title: reading.title, depth, markdown: reading.markdown });
    } else {
      this.#fruitless++;
      this.#job.countSkipped('duplicate');
    }
    if (this.#repeats.provesCalendar(reading)) {
      const message = 'It is one of many pages that differ only in their dates. The rest of them are left out.';
      this.#noteFailure({ url, from }, new TillerError('limit_reached', message));
      this.#frontier.drop((waiting) => this.#repeats.isInCalendar(waiting));
    }
    const followsNone = saysNofollow(reading.robots);
    for (const link of reading.links) {
      this.#consider(link.url, depth + 1, key, this.#plan.robots && (followsNone || link.isNofollow));
    }
  }

  #consider(address: string, depth: number, from: string, isNofollow = false): void {
    const linked = address.length > MAX_URL_LENGTH ? null : URL.parse(address);
    if (!linked) return;
    const key = keyOf(linked);
    const earlier = this.#known.get(key);
    // Another link to it may be nearer to the start, or one that may be followed.
    const isSettled = this.#known.has(key) && earlier !== 'depth' && earlier !== 'nofollow';
    if (isSettled || this.#known.size >= MAX_KNOWN) return;
    const url = new URL(key);
    if (this.#closedOrigins.has(url.origin) || this.#repeats.isInCalendar(url)) return;
    const ofLink = isNofollow ? 'nofollow' : depth > this.#plan.maxDepth ? 'depth' : undefined;
    const objection = this.#scope.objectionTo(url) ?? ofLink;
    this.#remember(key, objection);
    if (!objection) this.#frontier.add({ url, depth, from });
  }

  #remember(key: string, objection: SkipReason | undefined): void {
    const earlier = this.#known.get(key);
    if (earlier) this.#job.countSkipped(earlier, -1);
    if (objection) this.#job.countSkipped(objection);
    this.#known.set(key, objection);
  }

  #robotsOf(url: URL): Promise<Robots> {
    if (!this.#plan.robots) return Promise.resolve(NO_RULES);
    const robots = this.#robots.get(url.origin) ?? this.#loadRobots(url);
    this.#robots.set(url.origin, robots);
    return robots;
  }

  async #loadRobots(url: URL): Promise<Robots> {
    const pace = this.#fetcher.paceOf(url);
    try {
      const robots = await loadRobots(url.origin, (file) => this.#fetcher.file(file, MAX_ROBOTS_BYTES));
      if (robots.delayMs > 0) pace.slowTo(robots.delayMs);
      return robots;
    } catch (error) {
      pace.failure = toTillerError(error);
      throw pace.failure;
    }
  }

  /** Sitemaps are turned to once the links have run out. False if there is none left. */
  async #readNextSitemap(): Promise<boolean> {
    if (!this.#plan.sitemaps || this.#plan.maxDepth === 0 || this.#sitemapsRead.size === MAX_SITEMAPS) return false;
    const guess = new URL('/sitemap.xml', this.#scope.origin);
    const { sitemaps: named } = await this.#robotsOf(guess);
    this.#sitemaps ??= named.length > 0 ? [...named] : [guess.href];
    const address = this.#sitemaps.shift();
    if (address === undefined) return false;
    const url = URL.parse(address, guess.href);
    if (!url || !this.#scope.reaches(url) || this.#sitemapsRead.has(url.href)) return true;
    this.#sitemapsRead.add(url.href);
    try {
      if (!(await this.#robotsOf(url)).allows(url)) return true;
      const { pages, sitemaps } = await parseSitemap(await this.#fetcher.file(url, MAX_SITEMAP_BYTES));
      this.#sitemaps.push(...sitemaps.slice(0, MAX_SITEMAPS));
      for (const page of pages) this.#consider(page, 1, url.href);
    } catch (thrown) {
      // Most sites have none where it is guessed to be.
      if (named.length > 0 || url.href !== guess.href) this.#noteFailure({ url }, toTillerError(thrown));
    }
    return true;
  }
}

/** One spelling for the addresses of one page, without the credentials that a link may carry. */
function keyOf(url: URL): string {
  const key = withoutTracking(url);
  key.username = key.password = key.hash = '';
  return key.href;
}
