import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { Tab } from '../../browser/tab';
import { TillerError } from '../../protocol/errors';
import { tabName } from '../labels';
import type { Workbench } from './action';
import { asPerson } from './asPerson';
import { pickTab } from './pickTarget';

const DEBUGGER_IDS = ['ms-vscode.js-debug', 'ms-vscode.js-debug-nightly'];
const MAX_SCRIPTS_TRIED = 5;
const MAX_NAMESAKES = 50;

export async function debugPage(workbench: Workbench, row: unknown): Promise<void> {
  if (!DEBUGGER_IDS.some((id) => vscode.extensions.getExtension(id))) {
    throw new TillerError(
      'unsupported',
      'The built-in JavaScript Debugger extension is off. Enable it, and try again.',
    );
  }
  const target = await pickTab(workbench, row, 'Debug This Page');
  if (!target) return;
  const { cdpUrl } = await asPerson(workbench.runtime, 'Attaching the debugger', 'panel_debug_url', target);
  const tab = workbench.runtime.sessions.find(({ id }) => id === target.session)?.tab(target.tab);
  if (!tab) return;
  const served = await servedFolderOf(tab);
  const folder = (served && vscode.workspace.getWorkspaceFolder(served)) ?? vscode.workspace.workspaceFolders?.[0];
  const { hostname, port } = new URL(cdpUrl);
  await vscode.debug.startDebugging(folder, {
    type: 'chrome',
    request: 'attach',
    // The editor would run a `${command:…}` in any text here, and the page chooses its title.
    name: `Tiller: ${tabName(tab).replaceAll('$', '')}`,
    address: hostname,
    port: Number(port),
    inspectUri: cdpUrl,
    // The browser runs where the workspace is, which in a remote window is not where the editor's own window is.
    browserAttachLocation: 'workspace',
    // The address shows the debugger one tab.
    urlFilter: '*',
    webRoot: (served ?? folder?.uri)?.fsPath,
  });
}

/** The folder that the site's root stands for, told by where the workspace has a script that the page loaded. */
async function servedFolderOf({ network, url }: Tab): Promise<vscode.Uri | undefined> {
  const paths = network.requests
    .after(0)
    .flatMap((request) => (request.type === 'Script' ? (URL.parse(request.url) ?? []) : []))
    .filter(
      ({ origin, pathname }) => origin === URL.parse(url)?.origin && /^(?!.*node_modules)[\w./-]+$/.test(pathname),
    )
    .map(({ pathname }) => pathname);
  for (const path of [...new Set(paths)].slice(-MAX_SCRIPTS_TRIED)) {
    const namesakes = await vscode.workspace.findFiles(`**/${posix.basename(path)}`, '**/node_modules', MAX_NAMESAKES);
    const [file, ...others] = namesakes.filter((namesake) => namesake.path.endsWith(path));
    if (file && others.length === 0) return file.with({ path: file.path.slice(0, -path.length) });
  }
  return undefined;
}
