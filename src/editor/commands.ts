import * as vscode from 'vscode';
import { hasCode, isLaunchFailure, messageOf } from '../protocol/errors';
import { scrubSecrets } from '../runtime/logger';
import type { Workbench } from './actions/action';
import { ACTION_IDS, COMMAND_IDS, type ActionName } from './commandIds';
import type { HostGrants } from './hostGrants';
import { notify, SHOW_LOG } from './notify';

export function registerCommands(workbench: Workbench, grants: HostGrants): vscode.Disposable[] {
  const { context, runtime, panel, channel } = workbench;
  const { registerCommand, executeCommand } = vscode.commands;
  const { id } = context.extension;
  // Object.keys forgets which keys it was given.
  const actionNames = Object.keys(ACTION_IDS) as ActionName[];
  return [
    ...actionNames.map((name) => registerCommand(ACTION_IDS[name], (row: unknown) => perform(name, workbench, row))),
    registerCommand(COMMAND_IDS.showBrowser, () => panel.show()),
    registerCommand(COMMAND_IDS.restart, () => runtime.restart()),
    registerCommand(COMMAND_IDS.forgetAllowedServers, () => grants.forget()),
    registerCommand(COMMAND_IDS.showLog, () => channel.show()),
    registerCommand(COMMAND_IDS.openSettings, () => openSettings(id)),
    registerCommand(COMMAND_IDS.openWalkthrough, () =>
      executeCommand('workbench.action.openWalkthrough', `${id}#start`),
    ),
  ];
}

/** In a remote window the User tab hides the machine's settings, such as the browser's path. */
function openSettings(extensionId: string): Thenable<unknown> {
  const command = vscode.env.remoteName ? 'workbench.action.openRemoteSettings' : 'workbench.action.openSettings';
  return vscode.commands.executeCommand(command, { query: `@ext:${extensionId}` });
}

async function perform(name: ActionName, workbench: Workbench, row: unknown): Promise<void> {
  try {
    const { ACTIONS } = await import('./runtimeBundle');
    await ACTIONS[name](workbench, row);
  } catch (error) {
    if (hasCode(error, 'cancelled')) return;
    workbench.channel.error(scrubSecrets(`${ACTION_IDS[name]} failed. ${messageOf(error)}`));
    // These have a notification of their own, with the remedy.
    const isShown = isLaunchFailure(error) || workbench.runtime.state.phase === 'failed';
    if (!isShown) notify('error', messageOf(error), [SHOW_LOG]);
  }
}
