import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../protocol/errors';
import { askWhereToSave } from '../askWhereToSave';
import { notify } from '../notify';
import type { Workbench } from './action';
import { asPerson } from './asPerson';
import { pickTab } from './pickTarget';

const KEPT_SCREENSHOTS = 10;

/** A copy should not cover the live page that it was taken of. */
function columnFor({ panel }: Workbench): vscode.ViewColumn {
  return panel.activeTab ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
}

export async function openAsMarkdown(workbench: Workbench, row: unknown): Promise<void> {
  const target = await pickTab(workbench, row, 'Open Page as Markdown');
  if (!target) return;
  const { markdown } = await asPerson(workbench.runtime, 'Reading the page', 'panel_markdown', target);
  if (!markdown) {
    notify('information', 'That page has no text to show.');
    return;
  }
  const document = await vscode.workspace.openTextDocument({ language: 'markdown', content: `${markdown}\n` });
  await vscode.window.showTextDocument(document, columnFor(workbench));
}

export async function screenshot(workbench: Workbench, row: unknown): Promise<void> {
  const target = await pickTab(workbench, row, 'Take Screenshot');
  if (!target) return;
  const { base64 } = await asPerson(workbench.runtime, 'Taking a screenshot', 'panel_screenshot', target);
  const file = vscode.Uri.file(await keep(workbench.context, Buffer.from(base64, 'base64')));
  await vscode.commands.executeCommand('vscode.open', file, columnFor(workbench));
  offerToSave(file).catch((error: unknown) => {
    notify('error', `The screenshot was not saved. ${messageOf(error)}`);
  });
}

/** Outside the workspace's files, where a picture of a logged-in page could be committed by mistake. */
async function keep(context: vscode.ExtensionContext, png: Buffer): Promise<string> {
  const folder = join((context.storageUri ?? context.globalStorageUri).fsPath, 'screenshots');
  const file = join(folder, `screenshot-${new Date().toISOString().replace(/[:.]/g, '-')}.png`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(file, png);
  const old = (await readdir(folder)).sort().slice(0, -KEPT_SCREENSHOTS);
  await Promise.all(old.map((name) => rm(join(folder, name), { force: true })));
  return file;
}

async function offerToSave(file: vscode.Uri): Promise<void> {
  const message = `Tiller keeps only your last ${KEPT_SCREENSHOTS} screenshots.`;
  if (!(await vscode.window.showInformationMessage(message, 'Save As…'))) return;
  const chosen = await askWhereToSave(basename(file.fsPath), { PNG: ['png'] });
  if (chosen) await vscode.workspace.fs.copy(file, chosen, { overwrite: true });
}
