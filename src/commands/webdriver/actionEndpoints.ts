import { nextFrames } from '../../browser/actions/locate';
import { sendMouse } from '../../browser/actions/mouse';
import { guardStep } from '../../browser/approvals/stepGuard';
import type { Size } from '../../browser/emulation/settings';
import type { Point } from '../../protocol/pageApi';
import { webDriverError } from '../../protocol/webdriver';
import { parseInput } from '../parseInput';
import { actionsSchema, type InputAction, type InputSource, type PlacedAction } from './actionSchema';
import { aimAt } from './aimAt';
import type { TabRequest } from './driver';
import { ask, pointInTab } from './inFrame';
import type { Pointer } from './inputState';
import { keyDown, keyUp, releaseKeys } from './keys';
import { heldModifiers, pointerCancel, pointerDown, pointerMove, pointerUp } from './pointers';
import { withAftermath, withinOwn } from './waiting';

const ORIGIN: Point = { x: 0, y: 0 };

export async function performActions(request: TabRequest): Promise<void> {
  const { call, turn } = request;
  const sources = parseInput('Perform Actions', actionsSchema, request.body).actions;
  const ticks = Math.max(0, ...sources.map(({ actions }) => actions.length));
  const hasDialog = (): boolean => Boolean(turn.tab.dialog);
  for (let tick = 0; tick < ticks && !hasDialog(); tick++) {
    const startedAt = Date.now();
    let durationMs = 0;
    call.renewTime();
    for (const source of sources) {
      const action = source.actions[tick];
      if (action) await perform(request, source, action);
      if (action && 'duration' in action) durationMs = Math.max(durationMs, action.duration ?? 0);
    }
    const leftMs = startedAt + durationMs - Date.now();
    if (leftMs > 0 && !hasDialog()) await withinOwn(call, Infinity, turn.pause(leftMs));
  }
  await withAftermath(request, () => Promise.resolve());
}

export async function releaseActions(request: TabRequest): Promise<void> {
  const { turn, driver } = request;
  const { keys, pointers } = driver.input;
  guardStep(turn, 'click');
  await releaseKeys(turn, keys);
  for (const pointer of pointers.values()) {
    for (const button of [...pointer.buttons]) await pointerUp(request, pointer, button);
  }
  pointers.clear();
}

async function perform(request: TabRequest, source: InputSource, action: InputAction): Promise<void> {
  const { turn, driver } = request;
  switch (action.type) {
    case 'pause':
      return;
    case 'keyDown':
    case 'keyUp':
      guardStep(turn, 'press');
      return (action.type === 'keyDown' ? keyDown : keyUp)(turn, driver.input.keys, action.value);
    case 'scroll':
      return scroll(request, action);
    case 'pointerMove': {
      const pointer = pointerOf(request, source);
      const position = await positionOf(request, action, pointer.position);
      return pointerMove(request, pointer, position, await pointInTab(request, position));
    }
    case 'pointerCancel':
      return pointerCancel(request, pointerOf(request, source));
    default:
      guardStep(turn, 'click');
      return (action.type === 'pointerDown' ? pointerDown : pointerUp)(
        request,
        pointerOf(request, source),
        action.button,
      );
  }
}

function pointerOf({ driver }: TabRequest, source: InputSource): Pointer {
  const { pointers } = driver.input;
  const type = source.type === 'pointer' ? source.parameters.pointerType : 'mouse';
  const pointer = pointers.get(source.id) ?? { type, position: ORIGIN, inTab: ORIGIN, buttons: new Set() };
  pointers.set(source.id, pointer);
  return pointer;
}

async function positionOf(request: TabRequest, { x, y, origin }: PlacedAction, present: Point): Promise<Point> {
  const { driver, turn } = request;
  const isInView = async (point: Point): Promise<boolean> =>
    isWithin(await ask<Size>(request, 'viewport'), point) &&
    (!driver.frame || isWithin(await turn.call(turn.tab.documents.main, 'viewport'), await pointInTab(request, point)));
  let from = origin === 'pointer' ? present : ORIGIN;
  if (typeof origin === 'object') from = await ask<Point>(request, 'centreOf', origin);
  // The standard would refuse, but suites rely on chromedriver, which scrolls.
  if (typeof origin === 'object' && !(await isInView(from))) {
    from = await ask<Point>(request, 'bringIntoView', origin);
    await aimAt(request, origin, from);
  }
  const position = { x: from.x + x, y: from.y + y };
  if (await isInView(position)) return position;
  throw webDriverError('move target out of bounds', `(${position.x}, ${position.y}) is outside the viewport.`);
}

function isWithin({ width, height }: Size, { x, y }: Point): boolean {
  return x >= 0 && y >= 0 && x <= width && y <= height;
}

async function scroll(request: TabRequest, action: Extract<InputAction, { type: 'scroll' }>): Promise<void> {
  const { deltaX, deltaY } = action;
  const point = await pointInTab(request, await positionOf(request, action, ORIGIN));
  await sendMouse(request.turn, point, [{ type: 'mouseWheel', deltaX, deltaY, modifiers: heldModifiers(request) }]);
  await nextFrames(request.turn, 2);
}
