import type { Workbench } from './action';
import { pickTab } from './pickTarget';

export async function pickElement(workbench: Workbench, row: unknown): Promise<void> {
  const target = await pickTab(workbench, row, 'Pick an Element');
  if (target) workbench.panel.pickElementIn(target);
}
