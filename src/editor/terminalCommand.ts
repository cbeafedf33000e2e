import { delimiter, join } from 'node:path';
import type * as vscode from 'vscode';
import { messageOf } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import type { WindowRuntime } from './windowRuntime';

/** Gives the window's terminals a `tiller` command, and the data folder in which it finds this runtime. */
export function offerTerminalCommand(context: vscode.ExtensionContext, runtime: WindowRuntime, log: Logger): void {
  const variables = context.environmentVariableCollection;
  const folder = join(context.globalStorageUri.fsPath, 'bin');
  const offer = async (dataDir: string): Promise<void> => {
    const { writeLauncher } = await import('./listenerBundle');
    await writeLauncher(folder, context.asAbsolutePath(join('dist', 'cli.js')));
    variables.description = 'Adds the `tiller` command, which joins this window.';
    variables.replace('TILLER_DATA_DIR', dataDir);
    // Last, so that a tiller which the person installed comes first. A login shell may set PATH anew, hence both times.
    variables.append('PATH', delimiter + folder, { applyAtProcessCreation: true, applyAtShellIntegration: true });
  };
  runtime.onStateChange.on((state) => {
    if (state.phase !== 'ready') return;
    offer(state.options.dataDir).catch((error: unknown) => {
      log.warn('Terminals will not have the tiller command', { error: messageOf(error) });
    });
  });
}
