import * as vscode from 'vscode';
import { COMMAND_IDS } from './commandIds';
import { withoutLinks } from './plainText';

export interface Button extends vscode.MessageItem {
  command: string;
}

export const OPEN_SETTINGS: Button = { title: 'Open Settings', command: COMMAND_IDS.openSettings };
export const SHOW_LOG: Button = { title: 'Show Log', command: COMMAND_IDS.showLog };
const INSTALL_BROWSER: Button = { title: 'Install Browser', command: COMMAND_IDS.installBrowser };

const SHOWERS = {
  information: 'showInformationMessage',
  warning: 'showWarningMessage',
  error: 'showErrorMessage',
} as const;

/** Shows a message as plain text, with buttons that run commands. It waits for no answer. */
export function notify(kind: keyof typeof SHOWERS, message: string, buttons: Button[] = []): void {
  void vscode.window[SHOWERS[kind]](withoutLinks(message), ...buttons).then(async (pressed) => {
    if (pressed) await vscode.commands.executeCommand(pressed.command);
  });
}

/** Installing one is no help while the options name another. */
export function remediesForBrowser(executablePath: string | undefined): Button[] {
  return executablePath ? [OPEN_SETTINGS] : [INSTALL_BROWSER, OPEN_SETTINGS];
}
