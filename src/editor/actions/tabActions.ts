import type { Workbench } from './action';
import { asPerson } from './asPerson';
import { pickAnyTab, pickSession, pickTab, tabOfRow } from './pickTarget';
import { newSession } from './sessionActions';

export async function newTab(workbench: Workbench, row: unknown): Promise<void> {
  const { runtime, panel } = workbench;
  if (runtime.sessions.length === 0) return newSession(workbench);
  const session = await pickSession(workbench, row, 'New Tab');
  if (session) panel.watch(await asPerson(runtime, 'Opening a tab', 'panel_open_tab', { session }));
}

export async function showTab(workbench: Workbench, row: unknown): Promise<void> {
  const target = tabOfRow(row) ?? (await pickAnyTab(workbench, 'Show Tab'));
  if (target) workbench.panel.stayOn(target);
}

export async function closeTab(workbench: Workbench, row: unknown): Promise<void> {
  const target = await pickTab(workbench, row, 'Close Tab');
  if (target) await asPerson(workbench.runtime, 'Closing the tab', 'panel_close_tab', target);
}
