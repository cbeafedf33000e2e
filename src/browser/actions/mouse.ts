import type { Protocol } from 'devtools-protocol';
import { TillerError } from '../../protocol/errors';
import type { Point, PressOutcome } from '../../protocol/pageApi';
import { stepGuardOf } from '../approvals/stepGuard';
import { announceAim } from '../live/aims';
import type { Target } from '../target';
import { ignoreUnreadable, type Turn } from '../turn';
import { isAimedDirectly, patiently, reach } from './locate';

export type MouseEvent = Omit<Protocol.Input.DispatchMouseEventRequest, 'x' | 'y'>;

export interface Click {
  button: 'left' | 'middle' | 'right';
  count: number;
  modifiers: number;
}

export const LEFT_CLICK: Click = { button: 'left', count: 1, modifiers: 0 };
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
/** Pointer events tell a press from a hover by its pressure. */
export const PRESS_FORCE = 0.5;

/** Sent together: alone, a move would wait for the next frame. */
export function sendMouse(turn: Turn, point: Point, events: MouseEvent[]): Promise<void> {
  return turn.act(() =>
    Promise.all(events.map((event) => turn.tab.cdp.send('Input.dispatchMouseEvent', { ...event, ...point }))),
  );
}

export function pressEvent(type: 'mousePressed' | 'mouseMoved', { button, count, modifiers }: Click): MouseEvent {
  return {
    type,
    button,
    buttons: BUTTON_BITS[button],
    clickCount: type === 'mousePressed' ? count : 0,
    modifiers,
    force: PRESS_FORCE,
  };
}

export function clickEvents(click: Click): MouseEvent[] {
  const { button, modifiers } = click;
  const presses = Array.from({ length: click.count }, (_, index): MouseEvent[] => [
    pressEvent('mousePressed', { ...click, count: index + 1 }),
    { type: 'mouseReleased', button, clickCount: index + 1, modifiers },
  ]);
  return [{ type: 'mouseMoved', modifiers }, ...presses.flat()];
}

/** Sends events that press on whatever is at a point. */
export async function pressAt(turn: Turn, point: Point, events: MouseEvent[]): Promise<void> {
  await stepGuardOf(turn)?.beforePressAt(point);
  await sendMouse(turn, point, events);
}

export async function clickOn(
  turn: Turn,
  target: Target,
  click: Click = LEFT_CLICK,
  { isLast = false } = {},
): Promise<void> {
  await pressOn(turn, target, clickEvents(click), isLast);
}

/** Sends events that press on the target, and fails unless the press arrived there. Returns where it pressed. */
export function pressOn(turn: Turn, target: Target, events: MouseEvent[], isLast = false): Promise<Point> {
  // Each frame around the target is guarded too, since what covers a frame is in its parent.
  const guarded: Target[] = [];
  for (let link: Target | undefined = target; link; link = link.document.owner) guarded.push(link);

  return patiently(turn, async () => {
    const point = await aimAndGuard(turn, target, guarded, isLast);
    await sendMouse(turn, point, events);
    // While a navigation is pending, Chromium would hold this call back. Only a press that landed starts one.
    if (turn.tab.load.pending) return point;
    const outcomes = await Promise.all(
      guarded.map(({ document }) => turn.call(document, 'endGuard').catch(ignoreUnreadable)),
    );
    const failure = failureOf(outcomes);
    if (!failure) return point;
    if (events.at(-1)?.type === 'mousePressed') {
      await sendMouse(turn, point, [{ type: 'mouseReleased', button: 'left' }]);
    }
    throw failure;
  });
}

async function aimAndGuard(turn: Turn, target: Target, guarded: Target[], isLast: boolean): Promise<Point> {
  const stepGuard = stepGuardOf(turn);
  if (!stepGuard && isAimedDirectly(turn, target)) {
    const point = await turn.call(target.document, 'aimAndGuard', target.id, isLast);
    announceAim(turn.tab, target);
    return point;
  }
  const aim = (): Promise<Point> => reach(turn, target, 'click');
  const point = await (stepGuard?.beforePress(target, aim) ?? aim());
  await Promise.all(guarded.map(({ document, id }) => turn.call(document, 'guardPress', id)));
  return point;
}

/** `covered` means that the page did not get the click, so it is safe to try again. */
function failureOf([own, ...outer]: (PressOutcome | undefined)[]): TillerError | undefined {
  if (!own || own.result === 'landed') return undefined;
  for (const outcome of [own, ...outer]) {
    if (outcome?.result === 'blocked') {
      return new TillerError(
        'covered',
        `The target is covered by ${outcome.blocker} when the pointer is on it. Deal with that first.`,
      );
    }
  }
  if (own.result === 'moved' || outer.some((outcome) => outcome?.result === 'landed')) {
    return new TillerError('covered', 'The target keeps moving from under the pointer. Wait until it is still.');
  }
  return new TillerError(
    'action_failed',
    'The click was sent, but the target did not get it. Take a snapshot to see what did.',
  );
}
