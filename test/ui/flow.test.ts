import { expect, test } from 'vitest';
import { FramePump } from '../../src/faces/ui/framePump';
import { InputQueue } from '../../src/faces/ui/inputQueue';
import type { PersonInput } from '../../src/protocol/uiInput';

test('a slow viewer gets only the newest frame', () => {
  const sent: number[] = [];
  const pump = new FramePump(({ width }) => sent.push(width));
  for (const width of [1, 2, 3]) pump.push({ session: 's', tab: 't1', jpeg: new Uint8Array(), width, height: 1 });
  expect(sent).toEqual([1]);
  pump.frameShown();
  pump.frameShown();
  expect(sent).toEqual([1, 3]);
});

test('input that piles up is merged, but never across a click', async () => {
  const mouse = (phase: 'move' | 'down', x: number) =>
    ({ kind: 'mouse', phase, x, y: 0, button: 'none', buttons: 0, clickCount: 0, modifiers: 0 }) as const;
  const wheel = (deltaY: number) => ({ kind: 'wheel', x: 0, y: 0, deltaX: 0, deltaY, modifiers: 0 }) as const;
  const delivered: PersonInput[] = [];
  const queue = new InputQueue(async (events) => delivered.push(...events), expect.unreachable);
  const given = [mouse('move', 1), mouse('move', 2), mouse('move', 3), mouse('down', 3), mouse('move', 4)];
  for (const event of [...given, wheel(10), wheel(5)]) queue.add(event);
  await expect
    .poll(() => delivered)
    .toEqual([mouse('move', 1), mouse('move', 3), mouse('down', 3), mouse('move', 4), wheel(15)]);
});
