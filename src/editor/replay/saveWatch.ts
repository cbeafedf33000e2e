import * as vscode from 'vscode';
import { PERSON } from '../../protocol/caller';
import { hasCode, messageOf } from '../../protocol/errors';
import type { Difference, ReplayReport } from '../../recording/replay/replayer';
import { differenceLines, verdictOf } from '../../recording/replay/reportLines';
import { COMMAND_IDS } from '../commandIds';
import { notify, type Button } from '../notify';
import type { WindowRuntime } from '../windowRuntime';
import type { PickedRun } from './pickRun';
import { newsOf, statusOf } from './replayNews';

/** Saves come in bursts, and a development server needs a moment to rebuild. */
const DELAY_MS = 500;
const BUTTONS: Button[] = [
  { title: 'Show Report', command: COMMAND_IDS.showReplayReport },
  { title: 'Stop', command: COMMAND_IDS.stopReplayOnSave },
];

/** Replays one run after each save in the workspace, and says what is new since the replay before. */
export class SaveWatch {
  readonly #runtime: WindowRuntime;
  readonly #picked: PickedRun;
  readonly #output: vscode.OutputChannel;
  readonly #item = vscode.window.createStatusBarItem('replay', vscode.StatusBarAlignment.Right);
  readonly #subscription = vscode.workspace.onDidSaveTextDocument(({ uri }) => this.#schedule(uri));
  #timer: NodeJS.Timeout | undefined;
  #current: AbortController | undefined;
  #queue: Promise<void> = Promise.resolve();
  #last: Difference[] = [];
  #lastError: string | undefined;

  constructor(runtime: WindowRuntime, picked: PickedRun, output: vscode.OutputChannel) {
    this.#runtime = runtime;
    this.#picked = picked;
    this.#output = output;
    this.#item.name = 'Tiller: Replay on Save';
    this.#item.command = COMMAND_IDS.showReplayReport;
    this.#show('$(eye) Replay on Save');
    this.#item.show();
    output.appendLine(`Each save now replays ${picked.name}.\n`);
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#current?.abort();
    this.#subscription.dispose();
    this.#item.dispose();
  }

  #schedule(saved: vscode.Uri): void {
    if (!vscode.workspace.getWorkspaceFolder(saved)) return;
    clearTimeout(this.#timer);
    // A replay that is under way tests code that is no longer there.
    this.#current?.abort();
    const { signal } = (this.#current = new AbortController());
    this.#show('$(loading~spin) Replaying');
    this.#timer = setTimeout(() => {
      this.#queue = this.#queue.then(() => this.#replay(vscode.workspace.asRelativePath(saved), signal));
    }, DELAY_MS);
  }

  async #replay(saved: string, signal: AbortSignal): Promise<void> {
    const heading = `[${new Date().toLocaleTimeString()}] Saved ${saved}`;
    try {
      const { pipeline } = await (await this.#runtime.require()).start();
      const input = { run: await this.#picked.load(), secrets: Object.fromEntries(this.#picked.secrets) };
      const { data } = await pipeline.run(PERSON, 'panel_replay', input, { signal });
      // The command's name settles the type of its result.
      if (!signal.aborted) this.#report(heading, data as unknown as ReplayReport);
    } catch (error) {
      if (signal.aborted || hasCode(error, 'cancelled')) return;
      const message = messageOf(error);
      this.#output.appendLine(`${heading}\nThe replay could not be made. ${message}\n`);
      this.#show('$(error) Replay: not made', 'error');
      if (message !== this.#lastError) notify('error', `The replay could not be made. ${message}`, BUTTONS);
      this.#lastError = message;
    }
  }

  #report(heading: string, report: ReplayReport): void {
    const { differences } = report;
    const news = newsOf(differences, this.#last);
    this.#last = differences;
    this.#lastError = undefined;
    this.#output.appendLine([heading, verdictOf(report), ...differenceLines(differences), ''].join('\n'));
    const { text, alarm } = statusOf(differences);
    this.#show(text, alarm);
    if (news) notify(news.isWorse ? 'warning' : 'information', news.message, BUTTONS);
  }

  #show(text: string, alarm?: 'warning' | 'error'): void {
    this.#item.text = text;
    this.#item.tooltip = `Each save replays ${this.#picked.name}. Click for the report.`;
    this.#item.backgroundColor = alarm && new vscode.ThemeColor(`statusBarItem.${alarm}Background`);
  }
}
