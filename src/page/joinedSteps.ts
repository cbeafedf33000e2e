import type { ElementFacts, ElementId, Point } from '../protocol/pageApi';
import { aim } from './aim';
import { facts, focus } from './fields';
import { guardPress } from './pressGuard';
import { Refusal } from './refusal';
import { verifiedElement } from './registry';

// A call costs more than most steps do. With no frame or phone screen to aim through, these steps share one.

export function aimAndGuard(id: ElementId, isLast: boolean): Point {
  const { x, y } = aim(id, 'click');
  guardPress(id, isLast);
  return { x, y };
}

export function aimAndFocus(id: ElementId, select: 'all' | 'end' | 'keep'): void {
  aim(id, 'type');
  focus(id, select);
}

export function beginFill(id: ElementId, mayFocus: boolean): { field: ElementFacts; isFocused: boolean } {
  verifiedElement(id);
  const field = facts(id);
  if (!mayFocus || (field.entry !== 'text' && field.entry !== 'lines')) return { field, isFocused: false };
  try {
    aimAndFocus(id, 'all');
    return { field, isFocused: true };
  } catch (error) {
    // The runtime tries again, with patience.
    if (error instanceof Refusal) return { field, isFocused: false };
    throw error;
  }
}
