import { TillerError } from '../../protocol/errors';
import type { Target } from '../target';
import type { Turn } from '../turn';
import { focusOn } from './keyActions';
import { pressKey } from './keyboard';
import { nextFrames } from './locate';
import { notesOf } from './stepNotes';

const MAX_PRESSES = 2000;

/** A slider or spin button made of ARIA has no value to set, so it is moved with the arrow keys. */
export async function fillSlider(turn: Turn, target: Target, role: string, value: string): Promise<void> {
  const wanted = value.trim() === '' ? NaN : Number(value);
  if (Number.isNaN(wanted)) throw new TillerError('invalid_input', `A ${role} takes a number.`);
  await focusOn(turn, target, 'keep');
  const position = async (): Promise<number> => (await turn.call(target.document, 'facts', target.id)).position ?? NaN;

  let now = await position();
  const direction = Math.sign(wanted - now);
  const keys = direction > 0 ? ['ArrowUp', 'ArrowRight'] : ['ArrowDown', 'ArrowLeft'];
  const fallsShort = (): boolean => now !== wanted && Math.sign(wanted - now) === direction;
  for (let presses = 0; keys[0] && fallsShort() && presses < MAX_PRESSES; presses++) {
    const before = now;
    await pressKey(turn, keys[0]);
    if ((await position()) === before) await nextFrames(turn, 2);
    now = await position();
    if (now === before) keys.shift();
  }
  notesOf(turn)?.way(direction > 0 ? 'arrowUp' : 'arrowDown');
  if (now === wanted) return;
  throw new TillerError('action_failed', `The ${role} stopped at ${now}: its arrow keys do not reach ${wanted}.`);
}
