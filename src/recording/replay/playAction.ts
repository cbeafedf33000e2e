import { splitCharacters, typeCharacter } from '../../browser/actions/keyboard';
import { reach } from '../../browser/actions/locate';
import { runSteps } from '../../browser/actions/runSteps';
import type { Permissions, Step } from '../../browser/actions/step';
import { refuseEditOfSecret } from '../../browser/secrets/keepWhole';
import { guardStep } from '../../browser/approvals/stepGuard';
import { readPage } from '../../browser/snapshot/readPage';
import { boxesOf } from '../../browser/target';
import type { Turn } from '../../browser/turn';
import { hasCode, TillerError } from '../../protocol/errors';
import type { Point } from '../../protocol/pageApi';
import type { RunLocator, RunStep } from '../../store/runFormat';
import { filledIn, type SecretValues } from '../playable';
import { findOnPage } from './findOnPage';

export const POLL_MS = 100;
const NOT_YET = ['not_found', 'ambiguous', 'stale_ref', 'covered', 'disabled', 'not_visible'];

export interface Means {
  secrets: SecretValues;
  permissions: Permissions;
  /** How long the page may take to be ready for a step. */
  patienceMs: number;
}

/** Does a step of browser_act again. A replay is faster than its run was, so it waits for each target. */
export async function playAction(turn: Turn, step: RunStep & Pick<Step, 'action'>, means: Means): Promise<void> {
  if (step.unreachable) {
    throw new TillerError('unsupported', 'No locator reaches its target, so it cannot be replayed.');
  }
  const deadline = Date.now() + means.patienceMs;
  for (;;) {
    const inputsBefore = turn.inputsSent;
    try {
      await attempt(turn, step, means);
      return;
    } catch (error) {
      if (!hasCode(error, ...NOT_YET) || turn.inputsSent > inputsBefore || Date.now() >= deadline) throw error;
      // A dialog that opens meanwhile may be just what the step waits for.
      await turn.pause(POLL_MS).catch((cause: unknown) => {
        if (step.action !== 'dialog') throw cause;
      });
    }
  }
}

async function attempt(turn: Turn, step: RunStep & Pick<Step, 'action'>, means: Means): Promise<void> {
  const { action, target, position, expect, base64 } = step;
  const { secrets, permissions, patienceMs } = means;
  const value = step.value === undefined ? undefined : filledIn(step.value, secrets);
  if (action === 'type' && !target && !position) {
    guardStep(turn, action);
    for (const character of splitCharacters(value ?? '')) {
      await refuseEditOfSecret(turn);
      await typeCharacter(turn, character);
    }
    return;
  }
  if (target) await readPage(turn);
  const isGone = (error: unknown): boolean => expect === 'gone' && hasCode(error, 'not_found');
  const from = await placeOf(turn, target, position, secrets).catch((error: unknown) => {
    if (!isGone(error)) throw error;
    return undefined;
  });
  if (!from) return;
  const end = action === 'drag' ? await placeOf(turn, step.to, step.toPosition, secrets) : undefined;
  const isPause = action === 'wait' && !target && value === undefined;
  const live: Step = {
    action,
    value,
    expect,
    base64,
    ...from,
    to: end && (end.ref ?? `${end.x},${end.y}`),
    promptText: step.promptText === undefined ? undefined : filledIn(step.promptText, secrets),
    timeoutMs: isPause
      ? step.timeoutMs
      : Math.max(step.timeoutMs ?? 0, action === 'wait' ? turn.options.waitTimeoutMs : patienceMs),
  };
  const { failure } = await runSteps(turn, [live], permissions, () => undefined);
  const hasClosedItsTab = failure?.hadSentInput && hasCode(failure.error, 'tab_gone') && !turn.tab.hasCrashed;
  if (failure && !hasClosedItsTab) throw failure.error;
}

async function placeOf(
  turn: Turn,
  locator: RunLocator | undefined,
  position: Point | undefined,
  secrets: SecretValues,
): Promise<Pick<Step, 'ref' | 'x' | 'y'>> {
  if (!locator) return { ...position };
  const target = await findOnPage(turn, locator, secrets);
  if (!position) return { ref: target.document.refs.refOf(target.id) };
  await reach(turn, target, 'hover');
  const [box] = await boxesOf(turn, target.document, [target.id]);
  if (!box) throw new TillerError('not_visible', 'Its target is not visible.');
  return { x: box.x + position.x, y: box.y + position.y };
}
