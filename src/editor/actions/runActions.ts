import * as vscode from 'vscode';
import { gapsOf, requireSteps, secretNamesOf } from '../../recording/playable';
import { writeTest } from '../../recording/playwright/writeTest';
import { runFileText } from '../../store/runFile';
import { askWhereToSave } from '../askWhereToSave';
import { notify } from '../notify';
import { pickRun, RUN_FILE_ENDING, type PickedRun } from '../replay/pickRun';
import { SaveWatch } from '../replay/saveWatch';
import type { Workbench } from './action';

let watch: SaveWatch | undefined;
let output: vscode.OutputChannel | undefined;

export async function saveRunAsTest(workbench: Workbench, row: unknown): Promise<void> {
  const picked = await pickRun(workbench, row, 'Save Run as Test', true);
  if (!picked) return;
  const { code, remarks } = writeTest(await picked.load());
  const document = await vscode.workspace.openTextDocument({ language: 'typescript', content: code });
  await vscode.window.showTextDocument(document, workbench.panel.activeTab ? vscode.ViewColumn.Beside : undefined);
  notify(
    'information',
    ['Save the test as a .spec.ts file, and run it with npx playwright test.', ...remarks].join(' '),
  );
}

export async function exportRun(workbench: Workbench, row: unknown): Promise<void> {
  const run = await (await pickRun(workbench, row, 'Export Run', false))?.load();
  if (!run) return;
  requireSteps(run);
  const file = await askWhereToSave(`run${RUN_FILE_ENDING}`);
  if (!file) return;
  await vscode.workspace.fs.writeFile(file, Buffer.from(runFileText(run)));
  await vscode.window.showTextDocument(file);
  const gaps = gapsOf(run);
  if (gaps.length > 0) notify('warning', gaps.join(' '));
}

export async function replayOnSave(workbench: Workbench, row: unknown): Promise<void> {
  const picked = await pickRun(workbench, row, 'Replay on Save', true);
  if (!picked || !(await askForSecrets(picked))) return;
  await follow(new SaveWatch(workbench.runtime, picked, outputOf(workbench)));
}

export function stopReplayOnSave(): Promise<void> {
  return follow(undefined);
}

export function showReplayReport(workbench: Workbench): Promise<void> {
  outputOf(workbench).show(true);
  return Promise.resolve();
}

async function follow(next: SaveWatch | undefined): Promise<void> {
  watch?.dispose();
  watch = next;
  await vscode.commands.executeCommand('setContext', 'tiller.replaysOnSave', next !== undefined);
}

function outputOf({ context }: Workbench): vscode.OutputChannel {
  if (output) return output;
  output = vscode.window.createOutputChannel('Tiller Replay');
  context.subscriptions.push(output, { dispose: () => watch?.dispose() });
  return output;
}

/** Returns whether every placeholder now has a value. */
async function askForSecrets({ load, secrets }: PickedRun): Promise<boolean> {
  const run = await load();
  requireSteps(run);
  for (const name of secretNamesOf(run).filter((needed) => !secrets.has(needed))) {
    const prompt = `The run needs a value for ${name}. It is kept in memory until you stop.`;
    const value = await vscode.window.showInputBox({
      title: 'Tiller: Replay on Save',
      prompt,
      password: true,
      ignoreFocusOut: true,
    });
    if (value === undefined) return false;
    secrets.set(name, value);
  }
  return true;
}
