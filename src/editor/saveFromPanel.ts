import { basename } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../protocol/errors';
import type { SaveRequest } from '../protocol/uiMessages';
import { askWhereToSave } from './askWhereToSave';
import { notify } from './notify';

/** A webview cannot download, so the editor asks where the panel's file should go. */
export async function saveFromPanel({ name, text }: SaveRequest): Promise<void> {
  const uri = await askWhereToSave(basename(name));
  if (!uri) return;
  try {
    await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
    notify('information', `Saved ${vscode.workspace.asRelativePath(uri)}.`);
  } catch (error) {
    notify('error', `The file was not saved: ${messageOf(error)}`);
  }
}
