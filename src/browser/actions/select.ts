import { TillerError } from '../../protocol/errors';
import { CHOICE_ROLES, FIELD_ROLES } from '../../protocol/roles';
import { readPage } from '../snapshot/readPage';
import { isControl } from '../snapshot/renderLine';
import { findTargets, onlyBest, type FoundTarget, type Target } from '../target';
import type { Turn } from '../turn';
import { focusOn } from './keyActions';
import { insertText } from './keyboard';
import { locate, patiently, reach } from './locate';
import { clickOn } from './mouse';
import { requireValue, type StepContext, type StepResult } from './step';

const LIST_ROLES = new Set([...FIELD_ROLES, 'listbox']);
const OPENING_MS = 300;
const FILTERING_MS = 700;
const CHOICES_NAMED = 30;

export async function select(context: StepContext): Promise<StepResult> {
  const { turn, step, settler } = context;
  const value = requireValue(step, "the option's text");
  const target = await locate(context, LIST_ROLES);
  const { document, id } = target;
  const [, list] = await Promise.all([turn.call(document, 'verify', id), turn.call(document, 'facts', id)]);
  if (list.entry === 'list') return chooseNative(context, target, value);
  if (!value.trim()) throw new TillerError('invalid_input', "select needs a value: the option's text.");

  // What was there before the list opened is no option of it, whatever it reads.
  const earlier = await findTargets(turn, value);
  const isOpen = list.role === 'listbox' || list.role === 'radiogroup' || list.isExpanded;
  const findOptions = async (): Promise<FoundTarget[]> => {
    const matches = (await findTargets(turn, value)).filter(
      (match) => !isSame(match, target) && !FIELD_ROLES.has(match.role),
    );
    const fresh = matches.filter((match) => !earlier.some((other) => isSame(match, other)));
    const candidates = isOpen ? await ownOptions(turn, target, matches) : fresh;
    const declared = candidates.filter(({ role }) => CHOICE_ROLES.has(role));
    return declared.length > 0 ? declared : candidates;
  };

  await settler.watch(document);
  if (!isOpen) {
    await clickOn(turn, target);
    await settler.settle(OPENING_MS);
  }
  let options = await findOptions();
  if (options.length === 0 && list.entry === 'text' && !list.isReadOnly) {
    await focusOn(turn, target, 'all');
    await insertText(turn, value);
    await settler.watch(document);
    await settler.settle(FILTERING_MS);
    options = await findOptions();
  }
  if (options.length === 0) throw await noSuchOption(turn, value);
  await clickOn(turn, onlyBest(options, value));
  return {};
}

export async function chooseNative({ turn, settler }: StepContext, target: Target, value: string): Promise<StepResult> {
  await settler.watch(target.document);
  await patiently(turn, () => reach(turn, target, 'type'));
  await turn.act(() => target.document.call('chooseOption', target.id, value));
  return {};
}

/** The matches inside an open list; or, since many draw their options elsewhere, any that are options. */
async function ownOptions(turn: Turn, list: Target, matches: FoundTarget[]): Promise<FoundTarget[]> {
  const { lines } = await readPage(turn, list);
  const inside = new Set(lines.flatMap(({ refs }) => refs));
  const own = matches.filter(({ document, id }) => inside.has(document.refs.refOf(id)));
  return own.length > 0 || inside.size > 1 ? own : matches.filter(({ role }) => CHOICE_ROLES.has(role));
}

function isSame(a: Target, b: Target): boolean {
  return a.document === b.document && a.id === b.id;
}

async function noSuchOption(turn: Turn, value: string): Promise<TillerError> {
  const { lines } = await readPage(turn);
  const choices = lines
    .flatMap(({ source }) => source.parts.filter(isControl))
    .filter(({ role }) => CHOICE_ROLES.has(role));
  const named = choices.slice(0, CHOICES_NAMED).map(({ name }) => JSON.stringify(name));
  const known = named.length > 0 ? `It shows ${named.join(', ')}.` : 'Click it, and choose from what appears.';
  return new TillerError('not_found', `The list has no option ${JSON.stringify(value)}. ${known}`);
}
