import * as vscode from 'vscode';
import { PERSON } from '../protocol/caller';
import { Emitter, type Unsubscribe } from '../protocol/emitter';
import { messageOf } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import { describeStop, type StopState } from '../protocol/stop';
import type { KillSwitch } from '../store/killSwitch';
import { COMMAND_IDS } from './commandIds';
import { notify, SHOW_LOG } from './notify';
import type { WindowRuntime } from './windowRuntime';

const YOU = { token: PERSON.tokenName, caller: PERSON.name };
const RESUME = 'Resume';

/** The stop as one window shows and works it. It needs no runtime, since the agent may be another window's. */
export class WindowStop {
  readonly onChange = new Emitter();
  readonly #runtime: WindowRuntime;
  readonly #log: Logger;
  readonly #item = vscode.window.createStatusBarItem('stop', vscode.StatusBarAlignment.Right);
  readonly #commands: vscode.Disposable[];
  #followed: { dataDir: string; killSwitch: KillSwitch; stopWatching: Unsubscribe } | undefined;

  constructor(runtime: WindowRuntime, log: Logger) {
    this.#runtime = runtime;
    this.#log = log;
    this.#item.name = 'Tiller: Stop All Agents';
    this.#item.text = '$(stop-circle) Stop Agents';
    this.#item.tooltip = 'End every call of every agent, until you resume';
    this.#item.command = COMMAND_IDS.stop;
    this.#commands = [
      vscode.commands.registerCommand(COMMAND_IDS.stop, () => this.#stop().catch(complain)),
      vscode.commands.registerCommand(COMMAND_IDS.resume, () => this.#resume().catch(complain)),
    ];
    runtime.onStateChange.on((state) => {
      if (state.phase === 'ready') this.#follow(state.options.dataDir).catch(complain);
    });
    runtime.onStart.on(({ killSwitch }) => killSwitch.onChange.on(() => this.#update()));
    runtime.onSessionsChange.on(() => this.#showItem());
  }

  /** Undefined while agents may run. */
  get state(): StopState | undefined {
    return (this.#running ?? this.#followed?.killSwitch)?.state;
  }

  dispose(): void {
    this.#followed?.stopWatching();
    for (const disposable of [this.#item, ...this.#commands]) disposable.dispose();
  }

  /** The runtime's own, which ends its calls at once, even if the file cannot be written. */
  get #running(): KillSwitch | undefined {
    const { state } = this.#runtime;
    return state.phase === 'ready' ? state.held.current?.killSwitch : undefined;
  }

  async #killSwitch(): Promise<KillSwitch> {
    const known = this.#running ?? this.#followed?.killSwitch;
    return known ?? this.#follow((await import('./listenerBundle')).readOptions().options.dataDir);
  }

  async #follow(dataDir: string): Promise<KillSwitch> {
    const { KillSwitch } = await import('./listenerBundle');
    if (this.#followed?.dataDir !== dataDir) {
      this.#followed?.stopWatching();
      const killSwitch = new KillSwitch(dataDir, this.#log);
      killSwitch.onChange.on(() => this.#update());
      this.#followed = { dataDir, killSwitch, stopWatching: killSwitch.watch() };
    }
    this.#update();
    return this.#followed.killSwitch;
  }

  async #stop(): Promise<void> {
    await (await this.#killSwitch()).stop(YOU);
  }

  /** It asks, since an agent in the editor can run commands, and a second click on Stop may land here. */
  async #resume(): Promise<void> {
    const killSwitch = await this.#killSwitch();
    if (!killSwitch.state) {
      notify('information', 'Agents are not stopped.');
      return;
    }
    const detail = `${describeStop(killSwitch.state)} Tokens that the stop revoked stay revoked.`;
    const answer = await vscode.window.showWarningMessage('Let agents work again?', { modal: true, detail }, RESUME);
    if (answer === RESUME) await killSwitch.resume(YOU);
  }

  #update(): void {
    this.#showItem();
    void vscode.commands.executeCommand('setContext', 'tiller.isStopped', this.state !== undefined);
    this.onChange.emit();
  }

  #showItem(): void {
    if (!this.state && this.#runtime.sessions.length > 0) this.#item.show();
    else this.#item.hide();
  }
}

function complain(error: unknown): void {
  notify('error', messageOf(error), [SHOW_LOG]);
}
