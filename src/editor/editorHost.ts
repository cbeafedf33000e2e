import { basename, dirname } from 'node:path';
import type * as vscode from 'vscode';
import type { Host, LogFields, Logger } from '../protocol/host';
import type { Vault } from '../protocol/vault';
import { scrubSecrets } from '../runtime/logger';
import type { HostGrants } from './hostGrants';
import { trustedFolders } from './trustedFolders';

export function createEditorHost(
  context: vscode.ExtensionContext,
  channel: vscode.LogOutputChannel,
  grants: HostGrants,
): Host {
  const loadVault = async (): Promise<Vault> => (await import('./runtimeBundle')).editorVault(context.secrets);
  return {
    log: channelLogger(channel),
    assetsDir: context.asAbsolutePath('dist'),
    // The editor gives each window on a workspace its own storage folder, and the same one after a reload.
    windowId: context.storageUri && basename(dirname(context.storageUri.fsPath)),
    notifiesPerson: true,
    vault: { get: async (name) => (await loadVault()).get(name), names: async () => (await loadVault()).names() },
    roots: trustedFolders,
    serverGrants: grants,
  };
}

/** The channel adds the time and the level, and has a level of its own to filter by. */
function channelLogger(channel: vscode.LogOutputChannel): Logger {
  const logAt =
    (level: keyof Logger) =>
    (message: string, fields: LogFields = {}): void => {
      const given = Object.entries(fields).filter(([, value]) => value !== undefined);
      const pairs = given.map(([name, value]) => `${name}=${JSON.stringify(value)}`);
      channel[level](scrubSecrets([message, ...pairs].join(' ')));
    };
  return { debug: logAt('debug'), info: logAt('info'), warn: logAt('warn'), error: logAt('error') };
}
