import { TillerError } from '../../protocol/errors';
import type { ElementFacts } from '../../protocol/pageApi';
import { FIELD_ROLES } from '../../protocol/roles';
import { stepGuardOf } from '../approvals/stepGuard';
import type { Target } from '../target';
import { chooseCustom } from './customList';
import { fillText } from './fillText';
import { focusOn } from './keyActions';
import { locate, patiently, reach } from './locate';
import { requireValue, type StepContext, type StepResult } from './step';

const LIST_ROLES = new Set([...FIELD_ROLES, 'listbox']);

export async function select(context: StepContext): Promise<StepResult> {
  const { turn, step } = context;
  const value = requireValue(step, "the option's text");
  const target = await locate(context, LIST_ROLES);
  const { document, id } = target;
  const [, list] = await Promise.all([turn.call(document, 'verify', id), turn.call(document, 'facts', id)]);
  if (list.entry === 'list') return chooseNative(context, target, value);
  if (!value.trim()) throw new TillerError('invalid_input', "select needs a value: the option's text.");
  await (list.hasOwnList ? chooseSuggestion(context, target, list, value) : chooseCustom(context, target, list, value));
  return {};
}

/** The browser draws a `datalist` outside the page, and a choice from it only fills the field. */
async function chooseSuggestion(
  { turn }: StepContext,
  target: Target,
  field: ElementFacts,
  value: string,
): Promise<void> {
  await focusOn(turn, target, 'all');
  await fillText(turn, target, field, value);
}

export async function chooseNative({ turn, settler }: StepContext, target: Target, value: string): Promise<StepResult> {
  await settler.watch(target.document);
  await patiently(turn, () => reach(turn, target, 'type'));
  await stepGuardOf(turn)?.beforeChoice(target, value);
  await turn.act(() => target.document.call('chooseOption', target.id, value));
  return {};
}
