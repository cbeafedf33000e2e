import { TillerError } from '../../protocol/errors';
import type { Target } from '../target';
import type { Turn } from '../turn';
import { heldValue, quoteHeld } from './heldValue';
import { insertText, pressChord, pressKey } from './keyboard';
import { parseChord } from './keys';
import { nextFrames } from './locate';

/** Such an editor polls its hidden field, and draws later still. */
const MAX_FRAMES = 20;

/** Replaces the text of an editor that keeps its own selection. It has the focus. */
export async function fillCodeEditor(turn: Turn, target: Target, value: string): Promise<void> {
  await pressChord(turn, parseChord('ControlOrMeta+a'));
  await nextFrames(turn, 2);
  await (value === '' ? pressKey(turn, 'Backspace') : insertText(turn, value));
  for (let frame = 0; frame < MAX_FRAMES; frame++) {
    await nextFrames(turn);
    const shown = await heldValue(turn, target);
    if (shown === undefined || showsPartOf(shown, value)) return;
  }
  const held = await quoteHeld(turn, target);
  throw new TillerError('action_failed', `The text was entered, but the editor now shows ${held}.`);
}

/** It draws only the lines near its caret, which is now at the end. Line numbers may stand between them. */
function showsPartOf(shown: string, value: string): boolean {
  const squeeze = (text: string): string => text.replace(/[\s\d]/g, '');
  const [drawn, wanted] = [squeeze(shown), squeeze(value)];
  const lastLine = value.trimEnd().split('\n').at(-1) ?? '';
  const showsLastLine = shown.replace(/\s/g, '').includes(lastLine.replace(/\s/g, ''));
  return showsLastLine && wanted.endsWith(drawn);
}
