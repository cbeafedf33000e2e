import { TillerError } from '../../protocol/errors';
import type { ElementFacts } from '../../protocol/pageApi';
import type { Target } from '../target';
import { ignoreUnreadable, type Turn } from '../turn';
import { pressKey, splitCharacters, typeCharacter } from './keyboard';
import { focusedTarget } from './locate';

/** A page may move the focus on only after it has drawn. */
const MOVING_ON_MS = 150;
const POLL_MS = 15;

/** With fewer, like fields could as well be the parts of a date. */
const MIN_UNMARKED_BOXES = 4;

export function isForCodeBoxes({ maxLength, likeBoxes }: ElementFacts, value: string): boolean {
  if (maxLength !== undefined) return maxLength === 1 && value.length > 1;
  return likeBoxes >= MIN_UNMARKED_BOXES && likeBoxes === value.length;
}

/** One box for each character. The first has the focus. */
export async function fillCodeBoxes(turn: Turn, first: Target, code: string): Promise<void> {
  const characters = splitCharacters(code);
  let box = first;
  for (const [index, character] of characters.entries()) {
    const next = index === 0 ? first : await boxAfter(turn, box);
    if (!next) {
      const cause = `The field takes one character, and no further box came after ${index} of ${characters.length}.`;
      throw new TillerError('action_failed', cause);
    }
    box = next;
    await turn.call(box.document, 'focus', box.id, 'all');
    await typeCharacter(turn, character);
  }
}

/** The box that the page moves on to, or else the one that Tab reaches. */
async function boxAfter(turn: Turn, previous: Target): Promise<Target | undefined> {
  const deadline = Date.now() + MOVING_ON_MS;
  let focused = await focusedTarget(turn);
  while (focused?.id === previous.id && Date.now() < deadline) {
    await turn.pause(POLL_MS);
    focused = await focusedTarget(turn);
  }
  if (focused?.id === previous.id) {
    await pressKey(turn, 'Tab');
    focused = await focusedTarget(turn);
  }
  const facts = focused && (await turn.call(focused.document, 'facts', focused.id).catch(ignoreUnreadable));
  return facts && (facts.maxLength === 1 || facts.likeBoxes > 0) ? focused : undefined;
}
