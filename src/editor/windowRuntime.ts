import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Session } from '../browser/session';
import { Emitter } from '../protocol/emitter';
import { messageOf } from '../protocol/errors';
import type { Host } from '../protocol/host';
import type { Options } from '../protocol/options';
import type { LazyRuntime } from '../runtime/lazyRuntime';
import type { Runtime } from '../runtime/runtime';

export type RuntimeState =
  | { phase: 'starting' }
  | { phase: 'failed'; reason: string }
  /** `isStale`: the settings have changed, and it still runs on the old ones. */
  | { phase: 'ready'; held: LazyRuntime; options: Options; isStale: boolean };

/** This window's runtime, through failures, changes of settings and restarts. */
export class WindowRuntime {
  readonly onStateChange = new Emitter<RuntimeState>();
  /** Something has needed the runtime, which now runs. Fires again after each restart. */
  readonly onStart = new Emitter<Runtime>();
  /** A session or a tab opened, changed or closed. */
  readonly onSessionsChange = new Emitter();
  readonly #host: Host;
  readonly #subscriptions: vscode.Disposable[] = [];
  #state: RuntimeState = { phase: 'starting' };
  #lastStep: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(host: Host) {
    this.#host = host;
  }

  get state(): RuntimeState {
    return this.#state;
  }

  /** The open sessions. Asking starts nothing. */
  get sessions(): Session[] {
    return this.#state.phase === 'ready' ? (this.#state.held.current?.sessions.all ?? []) : [];
  }

  /** Takes the port, and follows the workspace from then on. The runtime itself starts on first need. */
  begin(): void {
    const review = (): void => void this.#inOrder(() => this.#review());
    this.#subscriptions.push(
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration('tiller')) review();
      }),
      vscode.workspace.onDidChangeWorkspaceFolders(review),
      vscode.workspace.onDidGrantWorkspaceTrust(review),
    );
    // Reading the options loads the listener's bundle, which activation need not wait for.
    this.#lastStep = new Promise((resolve) => setImmediate(resolve));
    void this.restart();
  }

  /** The state once any start or restart under way is over. */
  settled(): Promise<RuntimeState> {
    return this.#inOrder(() => Promise.resolve(this.#state));
  }

  /** For when a person needs it. After a failure this tries once more, since they may have removed the cause. */
  async require(): Promise<LazyRuntime> {
    return (await this.#requireReady()).held;
  }

  async requireOptions(): Promise<Options> {
    return (await this.#requireReady()).options;
  }

  restart(): Promise<void> {
    return this.#inOrder(() => this.#replace());
  }

  close(): Promise<void> {
    this.#isClosed = true;
    for (const subscription of this.#subscriptions) subscription.dispose();
    return this.#inOrder(async () => {
      if (this.#state.phase === 'ready') await this.#state.held.close();
    });
  }

  #requireReady(): Promise<Extract<RuntimeState, { phase: 'ready' }>> {
    return this.#inOrder(async () => {
      if (this.#state.phase === 'failed') await this.#replace();
      const state = this.#state;
      if (state.phase === 'ready') return state;
      throw new Error(state.phase === 'failed' ? state.reason : 'Tiller is shutting down.');
    });
  }

  #inOrder<Result>(step: () => Promise<Result>): Promise<Result> {
    const result = this.#lastStep.then(step);
    this.#lastStep = Promise.allSettled([result]);
    return result;
  }

  #enter(state: RuntimeState): void {
    this.#state = state;
    if (!this.#isClosed) this.onStateChange.emit(state);
  }

  async #replace(): Promise<void> {
    const { log } = this.#host;
    const before = this.#state;
    this.#enter({ phase: 'starting' });
    try {
      if (before.phase === 'ready') await before.held.close();
      if (this.#isClosed) return;
      const { holdPort } = await import('./listenerBundle');
      const options = await this.#readOptions();
      const held = await holdPort(options, this.#host);
      held.onStart.on((runtime) => {
        log.info('Runtime started');
        runtime.sessions.onChange.on(() => this.onSessionsChange.emit());
        this.onStart.emit(runtime);
      });
      log.info('Listening', { origin: held.origin });
      this.#enter({ phase: 'ready', held, options, isStale: false });
    } catch (error) {
      log.error('Tiller could not start', { error: messageOf(error) });
      this.#enter({ phase: 'failed', reason: messageOf(error) });
    }
  }

  /** New options apply at once, unless that would close somebody's browser. */
  async #review(): Promise<void> {
    const state = this.#state;
    if (state.phase !== 'ready') return this.#replace();
    await state.held.rootsChanged();
    const isStale = await this.#differs(state.options);
    if (isStale && this.sessions.length === 0) await this.#replace();
    else if (isStale !== state.isStale) this.#enter({ ...state, isStale });
  }

  async #readOptions(): Promise<Options> {
    const { readOptions } = await import('./listenerBundle');
    const { options, warnings } = readOptions();
    for (const warning of warnings) this.#host.log.warn(warning);
    return options;
  }

  async #differs(inForce: Options): Promise<boolean> {
    try {
      return !isDeepStrictEqual(await this.#readOptions(), inForce);
    } catch (error) {
      this.#host.log.error('The settings cannot be used', { error: messageOf(error) });
      return true;
    }
  }
}
