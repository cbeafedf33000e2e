import { ignoreCdpError, type CdpMethod, type CdpParams, type CdpResult } from '../cdp/cdpSession';
import type { Emitter, Unsubscribe } from '../protocol/emitter';
import { hasCode, TillerError, toTillerError } from '../protocol/errors';
import type { Options } from '../protocol/options';
import type { PageApi } from '../protocol/pageApi';
import { MAX_TIMER_MS } from '../protocol/timerLimit';
import type { SiteGuard } from './approvals/siteGuard';
import { pausedError, pausedTabOf } from './debuggerPause';
import type { PageDocument, PageMethod, PageResult } from './pageDocument';
import type { Tab } from './tab';
import { areLinked } from './tabFamily';

/** A dialog stops the page's thread, so whatever waits on the page gives way to it. */
export class DialogOpen extends TillerError {
  constructor(tab: Tab) {
    const dialog = `A ${tab.dialog?.type ?? 'page'} dialog is open in tab ${tab.id}`;
    super('dialog_open', `${dialog}. Answer it with a "dialog" step in browser_act: value accept or dismiss.`);
  }
}

export function ignoreDialogOpen(error: unknown): undefined {
  if (!(error instanceof DialogOpen)) throw error;
  return undefined;
}

/** For a look whose subject may have gone, or opened a dialog, as it often has after an action. */
export function ignoreUnreadable(error: unknown): undefined {
  if (!hasCode(error, 'stale_ref', 'dialog_open')) throw error;
  return undefined;
}

/** The tab whose dialog holds up this one: itself, its opener or one of its popups. */
export function tabWithDialog(tab: Tab): Tab | undefined {
  if (tab.dialog) return tab;
  return tab.session.tabs.find((other) => other.dialog && areLinked(tab, other));
}

/**
 * One call's use of a tab. Whatever goes through it ends when the call is cancelled or times out, the tab goes,
 * a dialog opens, a debugger pauses the page or a navigation gets no answer. So no call hangs, and none acts after it
 * has been given up.
 */
export class Turn {
  readonly tab: Tab;
  readonly signal: AbortSignal;
  /** Holds an agent's turn to the site grants. A person's has none. */
  guard: SiteGuard | undefined;
  readonly #own = new AbortController();
  readonly #waiting = new Set<() => void>();
  readonly #undo: Unsubscribe[];
  #inputsSent = 0;
  #navigationTimer: NodeJS.Timeout | undefined;

  constructor(tab: Tab, callSignal: AbortSignal) {
    this.tab = tab;
    this.signal = this.#own.signal;
    const check = (): void => {
      const ended = [callSignal, tab.signal].find((signal) => signal.aborted);
      if (ended) this.#abort(toTillerError(ended.reason));
      else this.#watchNavigation();
      this.#wake();
    };
    callSignal.addEventListener('abort', check);
    this.#undo = [
      () => callSignal.removeEventListener('abort', check),
      tab.onChange.on(check),
      tab.session.onChange.on(check),
    ];
    check();
  }

  get inputsSent(): number {
    return this.#inputsSent;
  }

  get options(): Options {
    return this.tab.session.options;
  }

  send<Method extends CdpMethod>(method: Method, ...params: CdpParams<Method>): Promise<CdpResult<Method>> {
    return this.run(() => this.tab.cdp.send(method, ...params));
  }

  call<Method extends PageMethod>(
    document: PageDocument,
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<PageResult<Method>> {
    return this.run(() => document.call(method, ...args));
  }

  /** Starts work that waits on the page, unless the turn is over or a dialog is open. */
  run<Result>(start: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const check = (): boolean => {
        const obstacle = this.#obstacle();
        if (!obstacle) return true;
        this.#waiting.delete(check);
        reject(obstacle);
        return false;
      };
      if (!check()) return;
      this.#waiting.add(check);
      void start()
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(check));
    });
  }

  /** Sends input. A dialog that the input opens keeps the page from confirming it, and is no failure. */
  async act(send: () => Promise<unknown>): Promise<void> {
    const before = this.#inputsSent;
    try {
      await this.run(() => {
        this.#inputsSent++;
        return send();
      });
    } catch (error) {
      if (this.#inputsSent === before || !(error instanceof DialogOpen)) throw error;
    }
  }

  /** Waits until the condition holds, testing it when the tab or its session changes or one of `events` fires. */
  async until(
    condition: () => boolean,
    limitMs: number,
    events: Pick<Emitter<unknown>, 'on'>[] = [],
  ): Promise<boolean> {
    if (condition()) return true;
    const undo: Unsubscribe[] = [];
    const watch = (resolve: (met: boolean) => void): void => {
      const timer = setTimeout(() => resolve(condition()), Math.min(Math.max(0, limitMs), MAX_TIMER_MS));
      const test = (): void => {
        if (condition()) resolve(true);
      };
      undo.push(() => clearTimeout(timer), ...[this.tab.session.onChange, ...events].map((event) => event.on(test)));
    };
    try {
      return await this.run(() => new Promise(watch));
    } finally {
      for (const unsubscribe of undo) unsubscribe();
    }
  }

  async pause(ms: number): Promise<void> {
    await this.until(() => false, ms);
  }

  /** Ends the turn early. Its call fails with this reason. */
  interrupt(reason: TillerError): void {
    this.#abort(reason);
  }

  close(): void {
    this.#abort(new TillerError('cancelled', 'The call has ended.'));
    for (const unsubscribe of this.#undo) unsubscribe();
  }

  #obstacle(): TillerError | undefined {
    if (this.signal.aborted) return toTillerError(this.signal.reason);
    const paused = pausedTabOf(this.tab);
    if (paused) return pausedError(paused);
    const blocked = tabWithDialog(this.tab);
    return blocked && new DialogOpen(blocked);
  }

  #abort(reason: TillerError): void {
    clearTimeout(this.#navigationTimer);
    this.#own.abort(reason);
    this.#wake();
  }

  #wake(): void {
    for (const check of this.#waiting) check();
  }

  #watchNavigation(): void {
    clearTimeout(this.#navigationTimer);
    const { pending } = this.tab.load;
    if (!pending || this.tab.dialog || this.tab.pauses.size > 0 || this.signal.aborted) return;
    const limitMs = this.options.navigationTimeoutMs;
    const giveUp = (): void => {
      void this.tab.cdp.send('Page.stopLoading').catch(ignoreCdpError);
      this.tab.load.pending = undefined;
      const cause = `${pending.url} did not answer within ${limitMs} ms, so loading was stopped.`;
      this.#abort(new TillerError('timeout', `${cause} Try again, or raise navigationTimeoutMs.`));
    };
    this.#navigationTimer = setTimeout(giveUp, pending.startedAt + limitMs - Date.now());
  }
}
