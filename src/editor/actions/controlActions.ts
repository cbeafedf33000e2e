import { notify } from '../notify';
import type { Workbench } from './action';
import { asPerson } from './asPerson';
import { pickAmong, pickTab, tabOfRow } from './pickTarget';

export async function takeOver(workbench: Workbench, row: unknown): Promise<void> {
  const target = await pickTab(workbench, row, 'Take Over');
  if (!target) return;
  await asPerson(workbench.runtime, 'Taking over', 'panel_control', { ...target, action: 'takeOver' });
  workbench.panel.watch(target);
}

export async function handBack({ runtime }: Workbench, row: unknown): Promise<void> {
  const held = runtime.sessions.flatMap(({ control }) => control.heldTabs);
  if (held.length === 0) {
    notify('information', 'You have taken over no tab.');
    return;
  }
  const target = tabOfRow(row) ?? (await pickAmong(held, 'Hand Back'));
  if (target) await asPerson(runtime, 'Handing back', 'panel_control', { ...target, action: 'handBack' });
}
