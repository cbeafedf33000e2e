import { TillerError } from '../../protocol/errors';
import { CHECK_ROLES, INFERRED_ROLES, WIDGET_ROLES } from '../../protocol/roles';
import { ignoreUnreadable } from '../turn';
import { keyNamed, modifierBits, namesModifier } from './keys';
import { locate, patiently, pointOf, reach } from './locate';
import { clickEvents, clickOn, LEFT_CLICK, pressAt, sendMouse, type Click } from './mouse';
import type { StepContext, StepResult } from './step';

/** Menus and tooltips often open on a short timer. */
const REACTION_MS = 300;
/** Two clicks leave a checkbox as it was, so a double click is meant for the text that the box is named after. */
const DOUBLE_CLICKED_ROLES = new Set([...WIDGET_ROLES, ...INFERRED_ROLES].filter((role) => !CHECK_ROLES.has(role)));

export async function click(context: StepContext): Promise<StepResult> {
  const { turn, step, settler } = context;
  const how = parseClick(step.value, step.action === 'dblclick' ? 2 : 1);
  const point = await pointOf(context);
  if (point) {
    await settler.watch();
    await pressAt(turn, point, clickEvents(how));
  } else {
    const target = await locate(context, how.count === 2 ? DOUBLE_CLICKED_ROLES : undefined);
    settler.watchFromNextCall(target.document);
    await clickOn(turn, target, how, { isLast: true });
  }
  return { patienceMs: REACTION_MS };
}

export async function hover(context: StepContext): Promise<StepResult> {
  const { turn, settler } = context;
  const spot = (await pointOf(context)) ?? (await locate(context));
  await settler.watch('document' in spot ? spot.document : undefined);
  const point = 'document' in spot ? await patiently(turn, () => reach(turn, spot, 'hover')) : spot;
  await sendMouse(turn, point, [{ type: 'mouseMoved' }]);
  return { patienceMs: REACTION_MS };
}

export async function setChecked(context: StepContext): Promise<StepResult> {
  const { turn, step, settler } = context;
  const wanted = step.action === 'check';
  if (step.value && step.value.toLowerCase() !== String(wanted)) {
    throw new TillerError('invalid_input', `${step.action} takes no value. Use check or uncheck on the box itself.`);
  }
  const target = await locate(context, CHECK_ROLES);
  const { document, id } = target;
  await turn.call(document, 'verify', id);
  const { role, checked } = await turn.call(document, 'facts', id);
  if (checked === undefined) throw new TillerError('invalid_input', `A ${role} has no checked state. Use click.`);
  if (checked === wanted) return { remark: `It was already ${step.action}ed.`, isQuiet: true };
  if (role === 'radio' && !wanted) {
    throw new TillerError('invalid_input', 'A radio button cannot be unchecked. Check another one.');
  }

  await settler.watch(document);
  await clickOn(turn, target);
  const hasTaken = async (): Promise<boolean> => {
    const after = await turn.call(document, 'facts', id).catch(ignoreUnreadable);
    return !after || after.checked === wanted;
  };
  // A page may first ask its server, or undo the change a moment later.
  await settler.settle();
  if (await hasTaken()) return { isQuiet: true };
  await settler.settle(REACTION_MS);
  if (await hasTaken()) return { isQuiet: true };
  throw new TillerError(
    'action_failed',
    `The ${role} was clicked, but the page left it ${wanted ? 'unchecked' : 'checked'}.`,
  );
}

/** Reads `right`, `middle`, `Shift` or `Control+Shift`. */
function parseClick(value: string | undefined, count: number): Click {
  const words =
    value
      ?.toLowerCase()
      .split(/[+\s]+/)
      .filter(Boolean) ?? [];
  const button = (['left', 'middle', 'right'] as const).find((name) => words.includes(name)) ?? LEFT_CLICK.button;
  const held = words.filter((word) => word !== button);
  if (!held.every(namesModifier)) {
    throw new TillerError('invalid_input', "A click's value is a button or held keys, such as right or Control+Shift.");
  }
  return { button, count, modifiers: modifierBits(held.map(keyNamed)) };
}
