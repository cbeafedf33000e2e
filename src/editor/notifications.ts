import * as vscode from 'vscode';
import { COMMAND_IDS } from './commandIds';
import type { WindowRuntime } from './windowRuntime';

interface Action extends vscode.MessageItem {
  command: [id: string, ...args: unknown[]];
}

const OPEN_SETTINGS: Action = {
  title: 'Open Settings',
  command: ['workbench.action.openSettings', '@ext:tiller.tiller'],
};
const TRY_AGAIN: Action = { title: 'Try Again', command: [COMMAND_IDS.restart] };
const RESTART: Action = { title: 'Restart Tiller', command: [COMMAND_IDS.restart] };

/** Tells the person when the runtime needs them. */
export function showNotifications(runtime: WindowRuntime): void {
  runtime.onStateChange.on((state) => {
    if (state.phase === 'failed') {
      const message = `Tiller could not start. ${withoutLinks(state.reason)}`;
      void vscode.window.showErrorMessage(message, OPEN_SETTINGS, TRY_AGAIN).then(perform);
    } else if (state.phase === 'ready' && state.isStale) {
      const message = "Tiller's settings have changed. They apply after a restart, which closes its browsers.";
      void vscode.window.showInformationMessage(message, RESTART).then(perform);
    }
  });
}

/** A notification turns `[text](command:…)` into a link, and an error may quote a workspace's file. */
function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}

function perform(action: Action | undefined): void {
  if (action) void vscode.commands.executeCommand(...action.command);
}
