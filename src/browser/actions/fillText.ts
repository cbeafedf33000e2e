import { TillerError } from '../../protocol/errors';
import type { ElementFacts } from '../../protocol/pageApi';
import { stepGuardOf } from '../approvals/stepGuard';
import type { Target } from '../target';
import { ignoreDialogOpen, ignoreUnreadable, type Turn } from '../turn';
import { heldValue, quoteHeld } from './heldValue';
import { insertText, pressKey, releaseKeyOf, splitCharacters, typeCharacter } from './keyboard';
import { nextFrames } from './locate';

/** Longer text is never typed key by key: no mask takes that much, and it would take seconds. */
const MAX_KEYED_LENGTH = 200;

/** Replaces the selected text of an input or a text area, and fails unless the field then holds the new text. */
export async function fillText(turn: Turn, target: Target, field: ElementFacts, value: string): Promise<void> {
  const canUseKeys = field.entry === 'text' && value.length <= MAX_KEYED_LENGTH;
  if (!(field.needsKeys && canUseKeys) && (await insertOverSelection(turn, target, field.value, value))) return;
  if (canUseKeys) {
    await clearByKeys(turn, target);
    await typeThroughMask(turn, target, value);
  }
  const holdsValue = async (): Promise<boolean> => {
    const held = await heldValue(turn, target);
    return held === undefined || holdsFormatted(held, value, field.value);
  };
  if (await holdsValue()) return;
  // Some masks draw their model a frame later.
  await nextFrames(turn, 2);
  if ((await holdsValue()) || (await continuesInNextBoxes(turn, target, value))) return;

  const isTooLong = field.maxLength !== undefined && value.length > field.maxLength;
  const limit = isTooLong ? ` It takes at most ${field.maxLength} characters.` : '';
  const held = await quoteHeld(turn, target);
  throw new TillerError('action_failed', `The text was entered, but the field now holds ${held}.${limit}`);
}

/** Returns whether the field took the text as it is. A key goes up after it, since some pages look only then. */
async function insertOverSelection(turn: Turn, target: Target, old: string, value: string): Promise<boolean> {
  // A guard has to see where the text would go before any of it is sent.
  if (value !== '' && value !== old && !stepGuardOf(turn)) return insertAtOnce(turn, target, old, value);
  await (value === '' ? pressKey(turn, 'Backspace') : insertText(turn, value));
  const release = value === '' ? undefined : releaseKeyOf(turn, value.slice(-1)).catch(ignoreDialogOpen);
  const [held] = await Promise.all([heldValue(turn, target), release]);
  return (held ?? value) === value;
}

/** The same in one trip to the browser. Only a field that does not hold the text by then is asked again. */
async function insertAtOnce(turn: Turn, target: Target, old: string, value: string): Promise<boolean> {
  const [, , held] = await Promise.all([
    turn.act(() => turn.tab.cdp.send('Input.insertText', { text: value })),
    releaseKeyOf(turn, value.slice(-1)),
    turn.call(target.document, 'valueAfterInput', target.id, old).catch(ignoreUnreadable),
  ]);
  return held === value || ((await heldValue(turn, target)) ?? value) === value;
}

/** A person does not type the slash or the space that a mask has just put in. */
async function typeThroughMask(turn: Turn, target: Target, value: string): Promise<void> {
  let typed = '';
  for (const character of splitCharacters(value)) {
    const mayBeAdded = significant(character) === '' && !typed.endsWith(character);
    const isAdded = mayBeAdded && (await heldValue(turn, target)) === typed + character;
    if (!isAdded) await typeCharacter(turn, character);
    typed += character;
  }
}

/** A mask keeps its own copy of the text, and gives up one character for each Backspace. */
async function clearByKeys(turn: Turn, target: Target): Promise<void> {
  await turn.call(target.document, 'focus', target.id, 'all');
  let before = await heldValue(turn, target);
  while (before) {
    await pressKey(turn, 'Backspace');
    const after = await heldValue(turn, target);
    if (after === before || significant(after ?? '').length > significant(before).length) return;
    before = after;
  }
}

/** Code boxes that set no length show themselves by keeping the first character and passing the focus on. */
async function continuesInNextBoxes(turn: Turn, target: Target, value: string): Promise<boolean> {
  const held = await turn.call(target.document, 'valuesFrom', target.id).catch(ignoreUnreadable);
  return (
    held !== undefined && held.length > 1 && significant(held.join('')).startsWith(significant(value)) && held[0] !== ''
  );
}

function significant(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
}

/** A mask adds punctuation, a prefix or decimals. It must not have kept the old text, or lost any of the new. */
function holdsFormatted(shown: string, wanted: string, old: string): boolean {
  const [now, asked, earlier] = [significant(shown), significant(wanted), significant(old)];
  if (now === asked) return asked !== '' || shown !== old || shown === wanted || wanted === '';
  const keptOldText =
    earlier.length > 2 &&
    now.includes(earlier) &&
    !asked.includes(earlier) &&
    now.length >= earlier.length + asked.length;
  return asked !== '' && now.includes(asked) && !keptOldText;
}
