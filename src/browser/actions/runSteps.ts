import { toTillerError, type TillerError } from '../../protocol/errors';
import { guardStep } from '../approvals/stepGuard';
import type { RequestEntry } from '../networkLog';
import { Settler } from '../settler';
import type { Turn } from '../turn';
import { answerDialog } from './dialog';
import { drag } from './drag';
import { assert, wait } from './expectation';
import { fill } from './fill';
import { focus, press, type } from './keyActions';
import { click, hover, setChecked } from './pointerActions';
import { scroll } from './scroll';
import { select } from './select';
import type { Action, Permissions, Step } from './step';
import { upload } from './upload';

const ACTIONS: Record<Step['action'], Action> = {
  ...{ click, dblclick: click, hover, check: setChecked, uncheck: setChecked, scroll, drag },
  ...{ focus, fill, type, press, select, upload, dialog: answerDialog, wait, assert },
};

export interface StepFailure {
  index: number;
  error: TillerError;
  hadSentInput: boolean;
}

export interface BatchOutcome {
  remarks: string[];
  /** Requests that the last step set off, and that had no answer when the wait for them ended. */
  unanswered: RequestEntry[];
  failure?: StepFailure;
}

/** Told as each step begins. What it returns is called as the step ends. */
export type StepWatcher = (index: number, step: Step) => ((failure?: StepFailure) => void) | undefined;

/** Runs steps in order, letting the page settle between them, and stops at the first that fails. */
export async function runSteps(
  turn: Turn,
  steps: readonly Step[],
  permissions: Permissions,
  onStep: StepWatcher,
): Promise<BatchOutcome> {
  const outcome: BatchOutcome = { remarks: [], unanswered: [] };
  let settler = new Settler(turn);
  try {
    for (const [index, step] of steps.entries()) {
      const inputsBefore = turn.inputsSent;
      const isLast = index === steps.length - 1;
      const onEnd = onStep(index, step);
      try {
        guardStep(turn, step.action);
        const { remark, patienceMs, isQuiet } = await ACTIONS[step.action]({ turn, step, settler, permissions });
        if (remark) outcome.remarks.push(remark);
        if (isQuiet && !isLast) continue;
        await settler.settle(isLast ? patienceMs : 0);
      } catch (error) {
        outcome.failure = { index, error: toTillerError(error), hadSentInput: turn.inputsSent > inputsBefore };
        return outcome;
      } finally {
        onEnd?.(outcome.failure);
      }
      // A request that outlasted its step is not waited for again by the next.
      outcome.unanswered = settler.unanswered;
      settler.close();
      settler = new Settler(turn);
    }
    return outcome;
  } finally {
    settler.close();
  }
}
