import * as vscode from 'vscode';

/** An untrusted workspace has none: nothing is uploaded from it, and no config file in it is read. */
export function trustedFolders(): string[] {
  if (!vscode.workspace.isTrusted) return [];
  const uris = vscode.workspace.workspaceFolders?.map(({ uri }) => uri) ?? [];
  return uris.filter(({ scheme }) => scheme === 'file').map(({ fsPath }) => fsPath);
}
