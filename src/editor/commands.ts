import * as vscode from 'vscode';
import { messageOf } from '../protocol/errors';
import { COMMAND_IDS } from './commandIds';
import type { HostGrants } from './hostGrants';
import type { LivePanel } from './livePanel';
import type { WindowRuntime } from './windowRuntime';

interface Parts {
  runtime: WindowRuntime;
  panel: LivePanel;
  grants: HostGrants;
  channel: vscode.LogOutputChannel;
}

export function registerCommands({ runtime, panel, grants, channel }: Parts): vscode.Disposable[] {
  const { registerCommand } = vscode.commands;
  return [
    // It takes no argument: a typed address is allowed without a question, and an agent can run commands too.
    registerCommand(COMMAND_IDS.openBrowser, async () => {
      const url = await askForUrl();
      if (url === undefined) return;
      panel.show();
      if (url.trim()) panel.open(url);
    }),
    registerCommand(COMMAND_IDS.showBrowser, () => panel.show()),
    registerCommand(COMMAND_IDS.restart, () => runtime.restart()),
    registerCommand(COMMAND_IDS.forgetAllowedServers, () => grants.forget()),
    registerCommand(COMMAND_IDS.showLog, () => channel.show()),
  ];
}

async function askForUrl(): Promise<string | undefined> {
  const { toNavigableUrl } = await import('./runtimeBundle');
  return vscode.window.showInputBox({
    title: 'Tiller: Open Browser',
    prompt: 'Enter a URL, or nothing to watch the pages that are open.',
    placeHolder: 'localhost:3000',
    ignoreFocusOut: true,
    validateInput(text) {
      try {
        if (text.trim()) toNavigableUrl(text);
        return undefined;
      } catch (error) {
        return messageOf(error);
      }
    },
  });
}
