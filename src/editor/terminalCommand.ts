import { delimiter, dirname } from 'node:path';
import type * as vscode from 'vscode';
import { messageOf } from '../protocol/errors';
import { WINDOW_VARIABLE, type Host } from '../protocol/host';
import type { WindowRuntime } from './windowRuntime';

/** Gives the window's terminals a `tiller` command, and what it needs to find this window's runtime among others. */
export function offerTerminalCommand(context: vscode.ExtensionContext, runtime: WindowRuntime, host: Host): void {
  const variables = context.environmentVariableCollection;
  const offer = async (dataDir: string): Promise<void> => {
    const { installLauncher } = await import('./listenerBundle');
    const folder = dirname(await installLauncher(context, dataDir));
    variables.description = 'Adds the `tiller` command, which joins this window.';
    variables.replace('TILLER_DATA_DIR', dataDir);
    if (host.windowId) variables.replace(WINDOW_VARIABLE, host.windowId);
    // Last, so that a tiller which the person installed comes first. A login shell may set PATH anew, hence both times.
    variables.append('PATH', delimiter + folder, { applyAtProcessCreation: true, applyAtShellIntegration: true });
  };
  runtime.onStateChange.on((state) => {
    if (state.phase !== 'ready') return;
    offer(state.options.dataDir).catch((error: unknown) => {
      host.log.warn('Terminals will not have the tiller command', { error: messageOf(error) });
    });
  });
}
