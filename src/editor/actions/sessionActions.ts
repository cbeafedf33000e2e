import * as vscode from 'vscode';
import { notify } from '../notify';
import type { Workbench } from './action';
import { asPerson } from './asPerson';
import { pickSession } from './pickTarget';

export async function startSession({ runtime, panel }: Workbench, profile: string | undefined): Promise<void> {
  panel.watch(await asPerson(runtime, 'Starting a browser', 'panel_open_session', { profile }));
}

export function newSession(workbench: Workbench): Promise<void> {
  return startSession(workbench, undefined);
}

export async function closeSession(workbench: Workbench, row: unknown): Promise<void> {
  const session = await pickSession(workbench, row, 'Close Session');
  if (session) await asPerson(workbench.runtime, 'Closing the session', 'panel_close_session', { session });
}

export async function copyCdpUrl(workbench: Workbench, row: unknown): Promise<void> {
  const session = await pickSession(workbench, row, 'Copy CDP URL');
  if (!session) return;
  const { cdpUrl } = await asPerson(workbench.runtime, 'Getting the CDP URL', 'panel_cdp_url', { session });
  await vscode.env.clipboard.writeText(cdpUrl);
  notify('information', 'Copied the CDP URL. It holds a token: keep it private.');
}
