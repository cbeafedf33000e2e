import { TillerError } from '../../protocol/errors';
import type { ElementFacts } from '../../protocol/pageApi';
import { mentionsSecret } from '../../secrets/secretInput';
import { announceAim } from '../live/aims';
import { fillSecret } from '../secrets/fillSecret';
import type { Target } from '../target';
import { ignoreUnreadable, type Turn } from '../turn';
import { notePassword } from './filledPasswords';
import { fillCodeBoxes, isForCodeBoxes } from './fillCodeBoxes';
import { fillCodeEditor } from './fillCodeEditor';
import { fillEditor } from './fillEditor';
import { fillSlider } from './fillSlider';
import { fillText } from './fillText';
import { focusOn, locateField, SUGGESTION_MS } from './keyActions';
import { isAimedDirectly, patiently, reach } from './locate';
import { chooseNative } from './select';
import { requireValue, type StepContext, type StepResult } from './step';
import { notesOf } from './stepNotes';

export async function fill(context: StepContext): Promise<StepResult> {
  const { turn, step, settler } = context;
  const value = requireValue(step, 'the new content').replace(/\r\n?/g, '\n');
  const target = await locateField(context);
  if (!target) throw new TillerError('invalid_input', 'Nothing has the focus. Give fill a ref or text.');
  const { document, id } = target;
  const { field, isFocused } = await turn.call(document, 'beginFill', id, isAimedDirectly(turn, target));
  if (mentionsSecret(value)) return fillSecret(context, target, field, value);
  if (field.isSecret) notePassword(turn.tab.session, value, field.origin);

  switch (field.entry) {
    case 'list':
      return chooseNative(context, target, value);
    case 'picker':
      await patiently(turn, () => reach(turn, target, 'type'));
      await turn.act(() => document.call('setPickerValue', id, value));
      return { isQuiet: true };
    case 'file':
      throw new TillerError('invalid_input', 'This is a file input. Use upload.');
    case 'none': {
      const instead = field.role === 'combobox' ? 'select' : 'click, press or type';
      if (field.position === undefined) {
        throw new TillerError('invalid_input', `A ${field.role} takes no text. Use ${instead}.`);
      }
      await fillSlider(turn, target, field.role, value);
      return {};
    }
    default:
      if (field.entry === 'text' && value.includes('\n')) {
        throw new TillerError(
          'invalid_input',
          'This field takes one line. To submit it, add a step that presses Enter.',
        );
      }
      if (isFocused) announceAim(turn.tab, target);
      else await focusOn(turn, target, 'all');
      await enterText(turn, target, field, value);
      if (field.suggests) await settler.watch(document).catch(ignoreUnreadable);
      return { isQuiet: !field.suggests, patienceMs: field.suggests ? SUGGESTION_MS : 0 };
  }
}

async function enterText(turn: Turn, target: Target, field: ElementFacts, value: string): Promise<void> {
  if (field.entry === 'code' || isForCodeBoxes(field, value)) notesOf(turn)?.way('keyboard');
  if (field.entry === 'rich') await fillEditor(turn, target, value);
  else if (field.entry === 'code') await fillCodeEditor(turn, target, value);
  else if (isForCodeBoxes(field, value)) await fillCodeBoxes(turn, target, value);
  else await fillText(turn, target, field, value);
}
