import type { Key } from '../../browser/actions/keys';
import type { Point } from '../../protocol/pageApi';

export interface Pointer {
  type: 'mouse' | 'pen' | 'touch';
  /** In the viewport of the driver's frame. */
  position: Point;
  /** The same in the tab's. */
  inTab: Point;
  buttons: Set<number>;
  /** For double clicks, and for telling a drop from a click. */
  lastPress?: { button: number; point: Point; at: number; count: number };
}

/** What a driver's actions have left pressed. */
export interface InputState {
  /** By the character that WebDriver has for each. */
  readonly keys: Map<string, Key>;
  /** By the id of their source. */
  readonly pointers: Map<string, Pointer>;
}

export function newInputState(): InputState {
  return { keys: new Map(), pointers: new Map() };
}
