import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { loadOptions, type OptionLayers } from '../runtime/config/loadOptions';
import { OPTION_CATALOG } from '../runtime/config/optionCatalog';
import { trustedFolders } from './trustedFolders';

/** Only settings that were really set are passed on, so that a default never hides the user's config file. */
export function optionLayers(): OptionLayers {
  const settings = vscode.workspace.getConfiguration('tiller');
  const valuesAt = (level: 'globalValue' | 'workspaceValue'): Record<string, unknown> => {
    const entries = OPTION_CATALOG.map(({ key }) => [key, settings.inspect(key)?.[level]] as const);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  };
  return {
    env: process.env,
    explicit: valuesAt('globalValue'),
    workspaceSettings: vscode.workspace.isTrusted ? valuesAt('workspaceValue') : {},
    workspaceDirs: trustedFolders(),
    // A user's relative path must never lead into whichever repository is open.
    cwd: homedir(),
  };
}

export function readOptions(): ReturnType<typeof loadOptions> {
  return loadOptions(optionLayers());
}
