import { modifierBits } from '../../browser/actions/keys';
import { PRESS_FORCE, sendMouse, type MouseEvent } from '../../browser/actions/mouse';
import { stepGuardOf } from '../../browser/approvals/stepGuard';
import { announceAim } from '../../browser/live/aims';
import type { Point } from '../../protocol/pageApi';
import type { TabRequest } from './driver';
import type { Pointer } from './inputState';
import { modifiersIn } from './keys';

const BUTTONS = ['left', 'middle', 'right', 'back', 'forward'] as const;
const BUTTON_BITS = [1, 4, 2, 8, 16];
const DOUBLE_CLICK_MS = 500;

export async function pointerMove(request: TabRequest, pointer: Pointer, position: Point, inTab: Point): Promise<void> {
  Object.assign(pointer, { position, inTab });
  const [held] = pointer.buttons;
  if (pointer.type !== 'touch') {
    await send(request, pointer, { type: 'mouseMoved', button: BUTTONS[held ?? -1] ?? 'none' });
  } else if (held !== undefined) await touch(request, 'touchMove', [pointer]);
}

export async function pointerDown(request: TabRequest, pointer: Pointer, button: number): Promise<void> {
  if (pointer.buttons.has(button)) return;
  const { inTab: point, lastPress: last } = pointer;
  await stepGuardOf(request.turn)?.beforePressAt(point);
  announceAim(request.turn.tab, point);
  const isRepeat = last?.button === button && isSame(last.point, point) && Date.now() - last.at < DOUBLE_CLICK_MS;
  const count = isRepeat ? last.count + 1 : 1;
  pointer.lastPress = { button, point, at: Date.now(), count };
  pointer.buttons.add(button);
  if (pointer.type === 'touch') await touch(request, 'touchStart', [pointer]);
  else await send(request, pointer, { type: 'mousePressed', button: BUTTONS[button], clickCount: count });
}

export async function pointerUp(request: TabRequest, pointer: Pointer, button: number): Promise<void> {
  if (!pointer.buttons.has(button)) return;
  const { inTab: point, lastPress: last } = pointer;
  if (last && !isSame(last.point, point)) await stepGuardOf(request.turn)?.beforeDrop(point);
  pointer.buttons.delete(button);
  if (pointer.type === 'touch') await touch(request, 'touchEnd', [pointer]);
  else await send(request, pointer, { type: 'mouseReleased', button: BUTTONS[button], clickCount: last?.count ?? 1 });
}

export async function pointerCancel(request: TabRequest, pointer: Pointer): Promise<void> {
  if (pointer.type !== 'touch' || pointer.buttons.size === 0) return;
  pointer.buttons.clear();
  await touch(request, 'touchCancel', []);
}

export function heldModifiers({ driver }: TabRequest): number {
  return modifierBits(modifiersIn(driver.input.keys));
}

function isSame(one: Point, other: Point): boolean {
  return one.x === other.x && one.y === other.y;
}

function send(request: TabRequest, { type, inTab, buttons: held }: Pointer, event: MouseEvent): Promise<void> {
  const buttons = [...held].reduce((bits, button) => bits | (BUTTON_BITS[button] ?? 0), 0);
  const pointerType = type === 'pen' ? 'pen' : 'mouse';
  const force = buttons ? PRESS_FORCE : 0;
  return sendMouse(request.turn, inTab, [{ ...event, buttons, pointerType, force, modifiers: heldModifiers(request) }]);
}

function touch(
  request: TabRequest,
  type: 'touchStart' | 'touchMove' | 'touchEnd' | 'touchCancel',
  changed: Pointer[],
): Promise<void> {
  const { turn, driver } = request;
  const all = [...driver.input.pointers.values()];
  const touchPoints = changed.map((pointer) => ({ ...pointer.inTab, id: all.indexOf(pointer) }));
  return turn.act(() =>
    turn.tab.cdp.send('Input.dispatchTouchEvent', { type, touchPoints, modifiers: heldModifiers(request) }),
  );
}
