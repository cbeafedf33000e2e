import type { ElementId, PressOutcome } from '../protocol/pageApi';
import { noteLastInput, runsCallbacks } from './activity';
import { reaches } from './aim';
import { describeBlocker } from './blocker';
import { elementAt } from './flatTree';
import { presentElement } from './registry';

// Between aiming and pressing, the page can move the target or put something over it, often because the pointer
// arrived. So the press is checked as it happens, and kept from the page if it would land elsewhere.

const PRESS_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick'] as const;
/** If the runtime never ends a guard, a person's own clicks must work again soon. */
const GUARD_LIMIT_MS = 2000;

let outcome: PressOutcome = { result: 'unseen' };
let guard: AbortController | undefined;

/** `isLast`: the step sends no input after this click. */
export function guardPress(id: ElementId, isLast = false): void {
  endGuard();
  const target = presentElement(id);
  // Without scripts, nothing moves between the aim and the press.
  if (!runsCallbacks()) outcome = { result: 'landed' };
  guard = new AbortController();
  const signal = AbortSignal.any([guard.signal, AbortSignal.timeout(GUARD_LIMIT_MS)]);
  let boxAtPress = target.getBoundingClientRect();
  let isReleased = false;

  const check = (event: MouseEvent): void => {
    if (!event.isTrusted) return;
    if (event.type === 'pointerdown' && outcome.result === 'unseen') {
      const hit = elementAt({ x: event.clientX, y: event.clientY }) ?? document.documentElement;
      boxAtPress = target.getBoundingClientRect();
      outcome = reaches(hit, target)
        ? { result: 'landed' }
        : { result: 'blocked', blocker: describeBlocker(hit, target) };
    }
    if (event.type === 'pointerup' && outcome.result === 'landed' && !isReleased) {
      isReleased = true;
      if (hasSlippedAway(target, boxAtPress, event)) outcome = { result: 'moved' };
    }
    if (event.type === 'pointerup' && isLast) noteLastInput();
    if (outcome.result === 'landed' || outcome.result === 'unseen') return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of PRESS_EVENTS) addEventListener(type, check, { capture: true, signal });
}

export function endGuard(): PressOutcome {
  guard?.abort();
  const ended = outcome;
  outcome = { result: 'unseen' };
  return ended;
}

/** A press takes the focus from a field, whose message can then push the target from under the pointer. */
function hasSlippedAway(target: Element, before: DOMRect, { clientX: x, clientY: y }: MouseEvent): boolean {
  const now = target.getBoundingClientRect();
  if (now.width === 0 || (now.x === before.x && now.y === before.y)) return false;
  const hit = elementAt({ x, y });
  return !hit || !reaches(hit, target);
}
