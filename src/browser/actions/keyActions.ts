import { TillerError } from '../../protocol/errors';
import type { ElementFacts } from '../../protocol/pageApi';
import { FIELD_ROLES } from '../../protocol/roles';
import { mentionsSecret } from '../../secrets/secretInput';
import { announceAim } from '../live/aims';
import { refuseEditOfSecret, refuseKeysOnSecret } from '../secrets/keepWhole';
import type { Target } from '../target';
import type { Turn } from '../turn';
import { notePassword } from './filledPasswords';
import { insertText, pressChord, pressKey, runEditingCommand, splitCharacters, typeCharacter } from './keyboard';
import { parseChord } from './keys';
import { focusedTarget, isAimedDirectly, locate, namesTarget, noted, patiently, pointOf, reach } from './locate';
import { clickEvents, LEFT_CLICK, pressAt } from './mouse';
import { requireValue, type StepContext, type StepResult } from './step';

/** Suggestions are usually fetched once typing has paused for about this long. */
export const SUGGESTION_MS = 450;
const MAX_TYPED_CHARACTERS = 5000;

/** Gives the target the focus, unless a person could not get at it. */
export async function focusOn(turn: Turn, target: Target, select: 'all' | 'end' | 'keep'): Promise<void> {
  const { document, id } = target;
  if (!isAimedDirectly(turn, target)) {
    await patiently(turn, () => reach(turn, target, 'type'));
    await turn.call(document, 'focus', id, select);
    return;
  }
  await patiently(turn, () => turn.call(document, 'aimAndFocus', id, select));
  announceAim(turn.tab, target);
}

/** The step's element; or, after a click on its coordinates if it has any, the one with the focus. */
export async function locateField(context: StepContext): Promise<Target | undefined> {
  if (namesTarget(context.step)) return locate(context, FIELD_ROLES);
  const point = await pointOf(context);
  if (point) await pressAt(context.turn, point, clickEvents(LEFT_CLICK));
  const focused = await focusedTarget(context.turn);
  return focused && noted(context.turn, 'target', focused);
}

export async function focus(context: StepContext): Promise<StepResult> {
  const target = await locate(context);
  await context.settler.watch(target.document);
  await focusOn(context.turn, target, 'keep');
  return {};
}

export async function type(context: StepContext): Promise<StepResult> {
  const { turn, step, settler } = context;
  const text = requireValue(step, 'the text to type');
  if (text.length > MAX_TYPED_CHARACTERS) {
    throw new TillerError('too_large', `type takes at most ${MAX_TYPED_CHARACTERS} characters. Use fill.`);
  }
  if (mentionsSecret(text)) {
    throw new TillerError('invalid_input', 'A secret is entered only by fill. Nothing was typed.');
  }
  const target = await locateField(context);
  if (!target) throw new TillerError('invalid_input', 'Nothing has the focus. Give type a ref or text.');
  const { entry, suggests, isSecret, origin } = await turn.call(target.document, 'facts', target.id);
  if (isSecret) notePassword(turn.tab.session, text.replace(/\r?\n$/, ''), origin);
  await focusOn(turn, target, entry === 'text' || entry === 'lines' || entry === 'rich' ? 'end' : 'keep');
  for (const character of splitCharacters(text)) {
    const isLineBreak = /^\r?\n$/.test(character);
    await refuseEditOfSecret(turn, isLineBreak);
    await (isLineBreak ? breakLine(turn, entry) : typeCharacter(turn, character));
  }
  if (!turn.tab.dialog && !turn.tab.load.pending) await settler.watch(target.document);
  return { patienceMs: suggests ? SUGGESTION_MS : 0 };
}

/** Where a field has lines, Enter often sends the message. */
function breakLine(turn: Turn, entry: ElementFacts['entry']): Promise<void> {
  if (entry === 'lines') return insertText(turn, '\n');
  return entry === 'rich' ? runEditingCommand(turn, 'insertLineBreak') : pressKey(turn, 'Enter');
}

export async function press(context: StepContext): Promise<StepResult> {
  const { turn, step, settler } = context;
  const chord = parseChord(requireValue(step, 'a key, such as Enter or Control+A'));
  const target = await locateField(context);
  await settler.watch(target?.document);
  // Escape and Tab must work while an overlay hides the focused element. Keys that would use or edit it must not.
  const usesElement = chord.key.text !== undefined || ['Backspace', 'Delete'].includes(chord.key.key);
  if (target && namesTarget(step)) await focusOn(turn, target, 'keep');
  else if (target && usesElement) await patiently(turn, () => reach(turn, target, 'type'));
  await refuseKeysOnSecret(turn, chord);
  await pressChord(turn, chord);
  return { patienceMs: chord.key.key === 'Enter' ? SUGGESTION_MS : 0 };
}
