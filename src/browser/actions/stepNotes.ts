import type { Point } from '../../protocol/pageApi';
import type { Way } from '../../store/runFormat';
import type { Target } from '../target';
import type { Turn } from '../turn';

/** `to` is where a drag ends, or the option that is chosen. */
export type Slot = 'target' | 'to';

/** Hears what only the step itself finds out. Each note comes before the input that it is about. */
export interface StepNotes {
  element(slot: Slot, target: Target): void;
  /** A call to the tab's main document follows. The step waits for the result before it sends input. */
  point(slot: Slot, point: Point): Promise<void>;
  way(way: Way): void;
}

const listeners = new WeakMap<Turn, StepNotes>();

export function notesOf(turn: Turn): StepNotes | undefined {
  return listeners.get(turn);
}

export function takeNotes(turn: Turn, notes: StepNotes): void {
  listeners.set(turn, notes);
}
