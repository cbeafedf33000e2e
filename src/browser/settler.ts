import type { Unsubscribe } from '../protocol/emitter';
import type { Activity } from '../protocol/pageApi';
import { isArriving } from './isArriving';
import type { RequestEntry } from './networkLog';
import { ignoreDocumentGone, type PageDocument } from './pageDocument';
import { isPageRequest } from './pageRequest';
import { ignoreDialogOpen, type Turn } from './turn';

/** Requests whose replies may change what a snapshot shows. Images, fonts, beacons and sockets do not. */
const AWAITED_TYPES = new Set(['Fetch', 'XHR', 'Document', 'Script', 'Stylesheet']);
/** A clock or a scripted animation changes the page on every frame for ever. */
const MAX_MUTATING_FRAMES = 15;
/** The markup of a page is worth more waiting than what it then loads. */
const MARKUP_PATIENCE = 2.5;

/** An app that starts on a timer shows nothing until then. */
const BLANK_PAGE_MS = 1000;

const OUTCOMES = ['tab', 'download', 'fileChooser', 'externalLink'] as const;
const CHANGED: Activity = { changed: true, quietMs: 0, mutating: true, animating: false };

/** Follows what an action or a navigation sets off, and waits for it under a cap. It never waits for an idle network. */
export class Settler {
  readonly #turn: Turn;
  readonly #requests = new Set<RequestEntry>();
  readonly #undo: Unsubscribe;
  readonly #startedAt = Date.now();
  #documents: PageDocument[] = [];
  #documentCount: number;
  /** Whether a new page showed nothing as the watch of it began. */
  #beganBlank: boolean | undefined;

  /** Requests count from here on. */
  constructor(turn: Turn) {
    this.#turn = turn;
    this.#documentCount = turn.tab.load.documentCount;
    this.#undo = turn.tab.network.onStart.on((request) => {
      if (AWAITED_TYPES.has(request.type) && !isPageRequest(turn.tab, request)) this.#requests.add(request);
    });
  }

  /** The requests that it set off and that are still on their way. */
  get unanswered(): RequestEntry[] {
    return [...this.#requests].filter((request) => request.durationMs === undefined && request.status === undefined);
  }

  /** Changes to this document and the tab's own count from here on. */
  async watch(document: PageDocument = this.#turn.tab.documents.main): Promise<void> {
    this.#documents = [...new Set([document, this.#turn.tab.documents.main])];
    await Promise.all(
      this.#documents.map((watched) => this.#turn.call(watched, 'watchActivity').catch(ignoreDocumentGone)),
    );
  }

  /** The same with no round trip, for a step that calls this document and those around it before it sends input. */
  watchFromNextCall(document: PageDocument): void {
    this.#documents = [...new Set([document, this.#turn.tab.documents.main])];
    for (const watched of this.#documents) void watched.riders.ask('watchActivity');
  }

  /** `patienceMs` is how long to wait for a first sign of life, which may come from a timer. A dialog ends the wait. */
  async settle(patienceMs = 0): Promise<void> {
    await this.#settle(patienceMs).catch(ignoreDialogOpen);
  }

  close(): void {
    this.#undo();
  }

  async #settle(patienceMs: number): Promise<void> {
    const turn = this.#turn;
    const { settleTimeoutMs } = turn.options;
    let patientUntil = Date.now() + patienceMs;
    let deadline = Date.now() + settleTimeoutMs;
    let mutatingFrames = 0;
    // A page that redirects itself for ever gets no more time than one slow page.
    const lastDeadline = Date.now() + turn.options.navigationTimeoutMs;
    do {
      if (this.#hasNavigated()) {
        await this.#followNavigation();
        deadline = Math.min(Date.now() + settleTimeoutMs, lastDeadline);
        patientUntil = 0;
      }
      const { network, frameLoads } = turn.tab;
      const isAnswered = (): boolean => !this.#awaitsAnswer() || this.#hasNavigated();
      await turn.until(isAnswered, deadline - Date.now(), [network.onResponse, network.onEnd, frameLoads.onEnd]);
      if (this.#hasNavigated()) continue;

      const activity = await this.#nextActivity();
      const isLoading =
        this.#hasNavigated() ||
        this.#awaitsAnswer() ||
        [...this.#requests].some((request) => isArriving(request, activity.quietMs));
      const isChanging = activity.animating || (activity.mutating && ++mutatingFrames < MAX_MUTATING_FRAMES);
      const showsNoLife = !activity.changed && !this.#hasCausedSomething() && Date.now() < patientUntil;
      if (!isLoading && !isChanging && !showsNoLife && !(await this.#isStillBlank(activity))) return;
    } while (Date.now() < deadline || (this.#hasNavigated() && Date.now() < lastDeadline));
  }

  async #isStillBlank({ changed }: Activity): Promise<boolean> {
    const { load, documents } = this.#turn.tab;
    const isNewPage = load.committedAt >= this.#startedAt && Date.now() - load.committedAt < BLANK_PAGE_MS;
    if (!isNewPage || load.url === 'about:blank' || load.isErrorPage) return false;
    if (!changed && this.#beganBlank === false) return false;
    return (await this.#turn.call(documents.main, 'showsNothing').catch(ignoreDocumentGone)) ?? true;
  }

  #awaitsAnswer(): boolean {
    return this.unanswered.length > 0 || this.#turn.tab.frameLoads.anySince(this.#startedAt);
  }

  #hasNavigated(): boolean {
    const { load } = this.#turn.tab;
    return load.pending !== undefined || load.documentCount !== this.#documentCount;
  }

  #hasCausedSomething(): boolean {
    const { notices } = this.#turn.tab;
    return this.#requests.size > 0 || OUTCOMES.some((kind) => notices.has(kind));
  }

  async #followNavigation(): Promise<void> {
    const turn = this.#turn;
    const { load } = turn.tab;
    // The turn itself gives up on a server that does not answer.
    await turn.until(() => !load.pending, turn.options.callTimeoutMs);
    if (load.documentCount === this.#documentCount) return;
    this.#documentCount = load.documentCount;
    for (const request of this.#requests) {
      if (request.startedAt < load.committedAt) this.#requests.delete(request);
    }
    const isParsed = (): boolean => load.hasReached('domcontentloaded') || this.#hasNavigated();
    await turn.until(isParsed, turn.options.settleTimeoutMs * MARKUP_PATIENCE);
    if (!this.#hasNavigated()) await this.#watchNewPage();
  }

  async #watchNewPage(): Promise<void> {
    const { documents, session } = this.#turn.tab;
    const { main } = documents;
    this.#beganBlank = undefined;
    // An agent's page is about to be read, and this much can be done while its frame is awaited.
    if (!session.isThrowaway) main.unseenFacts.prepare();
    if (this.#awaitsAnswer()) return this.watch();
    // The next call comes at once, so these need none of their own.
    this.watchFromNextCall(main);
    void main.riders.ask('showsNothing').then((isBlank) => (this.#beganBlank = isBlank));
  }

  async #nextActivity(): Promise<Activity> {
    if (this.#documents.length === 0) await this.watch();
    const next = async (document: PageDocument): Promise<Activity> =>
      (await this.#turn.call(document, 'nextActivity').catch(ignoreDocumentGone)) ?? CHANGED;
    const all = await Promise.all(this.#documents.map(next));
    this.#documents = this.#documents.filter((document) => !document.isGone);
    return {
      changed: all.some(({ changed }) => changed),
      quietMs: Math.min(...all.map(({ quietMs }) => quietMs)),
      mutating: all.some(({ mutating }) => mutating),
      animating: all.some(({ animating }) => animating),
    };
  }
}
