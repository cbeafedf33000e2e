import { once } from 'node:events';
import * as vscode from 'vscode';
import { formatChecks, runDoctor, type Check, type Finding } from '../../runtime/doctor';
import { secretStorageVault } from '../editorVault';
import { notify, OPEN_SETTINGS, remediesForBrowser } from '../notify';
import { optionLayers } from '../readOptions';
import type { Workbench } from './action';
import { withProgress } from './asPerson';

let report: vscode.OutputChannel | undefined;

export async function doctor({ context, runtime }: Workbench): Promise<void> {
  const state = await runtime.settled();
  const ownPort: Finding | undefined =
    state.phase === 'ready' ? { status: 'ok', detail: `This window listens at ${state.held.origin}.` } : undefined;
  const vault = secretStorageVault(context.secrets);
  // The checks clean up after themselves, so they can be left to finish unwatched.
  const checks = await withProgress('Checking the set-up', (signal) =>
    Promise.race([runDoctor(optionLayers(), ownPort, vault), once(signal, 'abort').then(() => undefined)]),
  );
  if (!checks) return;
  if (!report) context.subscriptions.push((report = vscode.window.createOutputChannel('Tiller Doctor')));
  report.replace(`${formatChecks(checks)}\n`);
  report.show(true);
  announce(checks, state.phase === 'ready' ? state.options.executablePath : undefined);
}

function announce(checks: Check[], executablePath: string | undefined): void {
  const failed = checks.find(({ status }) => status === 'failed');
  if (failed) {
    const buttons = failed.name === 'Browser' ? remediesForBrowser(executablePath) : [OPEN_SETTINGS];
    notify('error', `${failed.name}: ${failed.detail} ${failed.remedy ?? ''}`, buttons);
  } else {
    const hasWarning = checks.some(({ status }) => status === 'warning');
    notify(
      'information',
      hasWarning ? 'Tiller works, with a warning in the report.' : 'Tiller works: every check passed.',
    );
  }
}
