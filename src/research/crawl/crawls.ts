import { untilControl } from '../../browser/control/untilControl';
import type { Session } from '../../browser/session';
import type { Sessions } from '../../browser/sessions';
import type { Caller } from '../../protocol/caller';
import { Emitter } from '../../protocol/emitter';
import { TillerError, toTillerError } from '../../protocol/errors';
import { CrawlJob } from './crawlJob';
import type { ReaderServices } from './fetcher';
import type { CrawlPlan } from './plan';

/** Fewer than there are throw-away sessions, so that a quick action never waits for a crawl. */
const MAX_RUNNING = 3;
const MAX_RUNNING_OF_TOKEN = 2;
const MAX_RUNNING_MINUTES = 30;
const MAX_KEPT = 20;
const MAX_KEPT_CHARS = 50_000_000;
const KEPT_MS = 3_600_000;
const MAX_HOLD_MS = 86_400_000;

/** Every crawl of a runtime, and who may reach it. */
export class Crawls {
  readonly onStart = new Emitter<CrawlJob>();
  readonly #sessions: Sessions;
  readonly #services: ReaderServices;
  /** Those that have ended are in the order of their ending. */
  readonly #jobs = new Map<string, CrawlJob>();

  constructor(sessions: Sessions, services: ReaderServices) {
    this.#sessions = sessions;
    this.#services = services;
    sessions.onRelease.on((caller) => {
      for (const job of this.#jobs.values()) {
        if (!caller) job.cancel('Tiller shut down.');
        else if (job.caller.id === caller.id) job.cancel('The connection that started it ended.');
      }
    });
  }

  cancelAll(reason: string): void {
    for (const job of this.#jobs.values()) job.cancel(reason);
  }

  list(caller: Caller): CrawlJob[] {
    return [...this.#jobs.values()].filter((job) => caller.isOwner || job.caller.tokenName === caller.tokenName);
  }

  get(caller: Caller, id: string): CrawlJob {
    const own = this.list(caller);
    const job = own.find((candidate) => candidate.id === id);
    if (job) return job;
    const known = own.length > 0 ? `There are ${own.map((other) => other.id).join(', ')}.` : 'Start a new one.';
    const cause = `There is no crawl ${JSON.stringify(id.slice(0, 40))}: results are kept for an hour at most.`;
    throw new TillerError('not_found', `${cause} ${known}`);
  }

  start(caller: Caller, plan: CrawlPlan): CrawlJob {
    this.#checkRoom(caller);
    const job = new CrawlJob(caller, plan);
    this.#jobs.set(job.id, job);
    const expire = (): void => job.complete(`It stopped after ${MAX_RUNNING_MINUTES} minutes.`);
    const timer = setTimeout(expire, MAX_RUNNING_MINUTES * 60_000).unref();
    void job.ended.then(() => {
      clearTimeout(timer);
      this.#keep(job);
    });
    this.#sessions.throwaways
      .lend(caller, job.signal, {}, (session) => this.#runIn(session, job))
      .catch((error: unknown) => job.fail(toTillerError(error)));
    this.onStart.emit(job);
    return job;
  }

  #checkRoom({ tokenName }: Caller): void {
    const running = [...this.#jobs.values()].filter(({ isRunning }) => isRunning);
    const own = running.filter(({ caller }) => caller.tokenName === tokenName);
    if (running.length < MAX_RUNNING && own.length < MAX_RUNNING_OF_TOKEN) return;
    const remedy = own.length > 0 ? `Wait, or cancel ${own.map(({ id }) => id).join(' or ')}.` : 'Try again later.';
    throw new TillerError('limit_reached', `As many crawls are running as may. ${remedy}`);
  }

  async #runIn(session: Session, job: CrawlJob): Promise<void> {
    const closed = new AbortController();
    session.onClosing.on((cause) => {
      if (cause !== 'browserExited') job.cancel(session.describeEnd(cause));
      // A Grid has other browsers to go on with.
      else if (session.source !== 'grid') job.fail(new TillerError('session_gone', session.describeEnd(cause)));
      closed.abort();
    });
    try {
      const { Crawler } = await import('./crawler');
      const browsers = { sessions: this.#sessions, caller: job.caller, signal: job.signal, first: session };
      job.complete(await new Crawler(job, browsers, this.#services).run());
    } catch (error) {
      job.fail(toTillerError(error));
    }
    // A person who has taken over a tab keeps it until they hand it back.
    const isFree = (): boolean => session.control.heldTabs.length === 0;
    await untilControl(session, isFree, MAX_HOLD_MS, closed.signal);
  }

  #keep(job: CrawlJob): void {
    const { id } = job;
    this.#jobs.delete(id);
    this.#jobs.set(id, job);
    this.#forgetLater(id);
    const ended = [...this.#jobs.values()].filter(({ isRunning }) => !isRunning);
    let chars = 0;
    for (const [newer, kept] of ended.toReversed().entries()) {
      chars += kept.chars;
      if (newer >= MAX_KEPT || chars > MAX_KEPT_CHARS) this.#jobs.delete(kept.id);
    }
  }

  /** The timer knows only the id, so it keeps no text in memory. */
  #forgetLater(id: string): void {
    setTimeout(() => this.#jobs.delete(id), KEPT_MS).unref();
  }
}
