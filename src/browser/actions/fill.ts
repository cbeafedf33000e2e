import { TillerError } from '../../protocol/errors';
import type { ElementFacts } from '../../protocol/pageApi';
import { shorten } from '../../protocol/shorten';
import type { Target } from '../target';
import type { Turn } from '../turn';
import { focusOn, locateField, SUGGESTION_MS } from './keyActions';
import { insertLineBreak, insertText, pressKey, splitCharacters, typeCharacter } from './keyboard';
import { focusedTarget, ignoreAftermath, nextFrames, patiently, reach } from './locate';
import { chooseNative } from './select';
import { requireValue, type StepContext, type StepResult } from './step';

/** Longer text is never typed key by key: no mask takes that much, and it would take seconds. */
const MAX_KEYED_LENGTH = 200;
const MAX_QUOTED_VALUE = 100;

export async function fill(context: StepContext): Promise<StepResult> {
  const { turn, step, settler } = context;
  const value = requireValue(step, 'the new content').replace(/\r\n?/g, '\n');
  const target = await locateField(context);
  if (!target) throw new TillerError('invalid_input', 'Nothing has the focus. Give fill a ref or text.');
  const { document, id } = target;
  const [, field] = await Promise.all([turn.call(document, 'verify', id), turn.call(document, 'facts', id)]);

  switch (field.entry) {
    case 'list':
      return chooseNative(context, target, value);
    case 'picker':
      await patiently(turn, () => reach(turn, target, 'type'));
      await turn.act(() => document.call('setPickerValue', id, value));
      return { isQuiet: true };
    case 'file':
      throw new TillerError('invalid_input', 'This is a file input. Use upload.');
    case 'none':
      throw new TillerError(
        'invalid_input',
        `A ${field.role} takes no text. Use ${field.role === 'combobox' ? 'select' : 'click, press or type'}.`,
      );
    default:
      await fillText(turn, target, field, value);
      if (field.suggests) await settler.watch(document).catch(ignoreAftermath);
      return { isQuiet: !field.suggests, patienceMs: field.suggests ? SUGGESTION_MS : 0 };
  }
}

/** Replaces a field's text, and fails unless the field then holds it. */
export async function fillText(turn: Turn, target: Target, field: ElementFacts, value: string): Promise<void> {
  if (field.entry === 'text' && value.includes('\n')) {
    throw new TillerError('invalid_input', 'This field takes one line. To submit it, add a step that presses Enter.');
  }
  const isCodeBox = field.maxLength === 1 && value.length > 1;
  await focusOn(turn, target, 'all');
  if (isCodeBox) return fillCodeBoxes(turn, value);

  const canUseKeys = field.entry === 'text' && value.length <= MAX_KEYED_LENGTH;
  const currentValue = async (): Promise<string | undefined> => {
    return (await turn.call(target.document, 'facts', target.id).catch(ignoreAftermath))?.value;
  };
  const holds = async (same: (shown: string, wanted: string) => boolean): Promise<boolean> => {
    const shown = await currentValue();
    return shown === undefined || same(shown, value);
  };

  if (!(field.needsKeys && canUseKeys)) {
    await insertOverSelection(turn, field, value);
    if (await holds(field.entry === 'rich' ? sameWords : Object.is)) return;
  }
  if (canUseKeys) {
    await clearByKeys(turn, target, currentValue);
    for (const character of splitCharacters(value)) await typeCharacter(turn, character);
  }
  const isFormatted = (shown: string, wanted: string): boolean => holdsFormatted(shown, wanted, field.value);
  if (await holds(isFormatted)) return;
  // Some editors draw their model a frame later.
  await nextFrames(turn, 2);
  if (await holds(isFormatted)) return;
  if (await continuesInNextBoxes(turn, target, value)) return;
  const shown = field.isSecret
    ? 'something else'
    : JSON.stringify(shorten((await currentValue()) ?? '', MAX_QUOTED_VALUE));
  const limit =
    field.maxLength !== undefined && value.length > field.maxLength
      ? ` It takes at most ${field.maxLength} characters.`
      : '';
  throw new TillerError('action_failed', `The text was entered, but the field now holds ${shown}.${limit}`);
}

/** The last character goes as a key, for pages that look at a field only when a key goes up. */
async function insertOverSelection(turn: Turn, field: ElementFacts, value: string): Promise<void> {
  if (field.entry === 'rich') {
    // An editor learns of the selection by an event, a moment after it was made.
    await nextFrames(turn);
    if (field.value && (value === '' || value.startsWith('\n'))) await pressKey(turn, 'Backspace');
    for (const [index, line] of value.split('\n').entries()) {
      if (index > 0) await insertLineBreak(turn);
      if (line) await insertText(turn, line);
    }
    return;
  }
  const last = /[ -~]$/.test(value) ? value.slice(-1) : '';
  const bulk = value.slice(0, value.length - last.length);
  if (value === '' && field.value) await pressKey(turn, 'Backspace');
  if (bulk) await insertText(turn, bulk);
  if (last) await typeCharacter(turn, last);
}

/** A mask keeps its own copy of the text, and gives up one character for each Backspace. */
async function clearByKeys(
  turn: Turn,
  { document, id }: Target,
  currentValue: () => Promise<string | undefined>,
): Promise<void> {
  await turn.call(document, 'focus', id, 'all');
  let before = await currentValue();
  while (before) {
    await pressKey(turn, 'Backspace');
    const after = await currentValue();
    if (after === before || significant(after ?? '').length > significant(before).length) return;
    before = after;
  }
}

/** One box for each character: the page moves the focus on, sometimes only after a render. */
async function fillCodeBoxes(turn: Turn, code: string): Promise<void> {
  const characters = splitCharacters(code);
  let previous: Target | undefined;
  for (const [index, character] of characters.entries()) {
    const box = await patiently(turn, async () => {
      const focused = await focusedTarget(turn);
      if (focused && focused.id !== previous?.id) return focused;
      throw new TillerError(
        'not_found',
        `The field takes one character, and no further box came after ${index} of ${characters.length}.`,
      );
    });
    await turn.call(box.document, 'focus', box.id, 'all');
    await typeCharacter(turn, character);
    previous = box;
  }
}

/** Code boxes that set no length show themselves by keeping the first character and passing the focus on. */
async function continuesInNextBoxes(turn: Turn, target: Target, value: string): Promise<boolean> {
  const held = await turn.call(target.document, 'valuesFrom', target.id).catch(ignoreAftermath);
  return (
    held !== undefined && held.length > 1 && significant(held.join('')).startsWith(significant(value)) && held[0] !== ''
  );
}

function significant(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
}

function sameWords(shown: string, wanted: string): boolean {
  return shown.replace(/\s+/g, ' ').trim() === wanted.replace(/\s+/g, ' ').trim();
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
