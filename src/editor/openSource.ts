import * as vscode from 'vscode';
import type { SourcePlace } from '../protocol/sourcePlace';
import { notify } from './notify';

/** Shows a place in the workspace with the cursor on it, in a group that does not cover the live view. */
export async function openSource({ path, file, line, column }: SourcePlace): Promise<void> {
  const uri = path === undefined ? undefined : vscode.Uri.file(path);
  if (!uri || !vscode.workspace.getWorkspaceFolder(uri)) return;
  const position = new vscode.Position(line - 1, column - 1);
  const selection = new vscode.Range(position, position);
  try {
    await vscode.window.showTextDocument(uri, { selection, viewColumn: columnFor(uri) });
  } catch {
    notify('error', `${file} could not be opened. It may have been moved or deleted.`);
  }
}

function columnFor(uri: vscode.Uri): vscode.ViewColumn {
  const groups = vscode.window.tabGroups.all.filter(
    ({ activeTab }) => !(activeTab?.input instanceof vscode.TabInputWebview),
  );
  const holdsFile = ({ tabs }: vscode.TabGroup): boolean =>
    tabs.some(({ input }) => input instanceof vscode.TabInputText && input.uri.fsPath === uri.fsPath);
  return (groups.find(holdsFile) ?? groups[0])?.viewColumn ?? vscode.ViewColumn.Beside;
}
