import { homedir } from 'node:os';
import * as vscode from 'vscode';

/** Proposes the name in the workspace's first folder, or else at home. */
export function askWhereToSave(name: string, filters?: Record<string, string[]>): Thenable<vscode.Uri | undefined> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  return vscode.window.showSaveDialog({ defaultUri: vscode.Uri.joinPath(folder, name), filters });
}
