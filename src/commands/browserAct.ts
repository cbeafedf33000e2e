import * as z from 'zod';
import { runSteps, type BatchOutcome, type StepFailure } from '../browser/actions/runSteps';
import { stepSchema, type Step } from '../browser/actions/step';
import type { Turn } from '../browser/turn';
import { hasCode, TillerError } from '../protocol/errors';
import { recordAgentStep } from '../recording/agentSteps';
import { permissionsOf } from './admit';
import { replyOnArrival } from './challenge/meetChallenge';
import { defineTabCommand } from './command';
import { arrivalOutput } from './outputs/contentOutputs';
import { changesReply, type ChangesFraming } from './replies/changesReply';
import { describeRequest } from './replies/tabEvents';

const MAX_STEPS = 200;
const UNANSWERED_NAMED = 3;
const ONLY_LOOKS = new Set(['scroll', 'wait', 'assert']);

export const browserAct = defineTabCommand({
  name: 'browser_act',
  title: 'Act on the page',
  description: [
    'Run steps in order; stops at the first failure. Returns what changed (+ new, - gone, ~ updated), so no snapshot is needed.',
    'value is: text (fill replaces, type adds), an option (select), keys (press: "Control+a"), down|up|top|bottom (scroll),',
    'a path or URL (upload), accept|dismiss (dialog), text to expect (wait, assert).',
  ].join(' '),
  effect: 'consequential',
  core: true,
  input: {
    steps: z.array(stepSchema).min(1).max(MAX_STEPS),
    promptText: z.string().optional(),
  },
  output: () => ({ ...arrivalOutput(), closed: z.boolean().optional() }),
  scope: ({ steps }) => (steps.every(({ action }) => ONLY_LOOKS.has(action)) ? 'read' : 'act'),
  async run(call, input) {
    const { turn } = call;
    const steps = input.steps.map((step) => ({ promptText: input.promptText, ...step }));
    const { url, documentCount } = turn.tab.load;
    const outcome = await runSteps(turn, steps, permissionsOf(call), (index, step) => {
      call.trail.reach(turn.tab, step.action);
      call.progress(`Step ${index + 1} of ${steps.length}: ${step.action}`);
      return recordAgentStep(turn, step, call.host.roots()[0]);
    });
    const { failure } = outcome;
    const closedItsTab = failure?.hadSentInput && failure.index === steps.length - 1 && hasClosed(turn);
    if (failure && !closedItsTab) throw await explain(turn, steps, outcome, failure);
    try {
      const hasNavigated = turn.tab.url !== url || turn.tab.load.documentCount !== documentCount;
      const framing = framingOf(turn, steps, outcome);
      return await (hasNavigated ? replyOnArrival(call, turn, framing, changesReply) : changesReply(turn, framing));
    } catch (error) {
      if (!hasClosed(turn)) throw error;
      return { text: `Done. ${turn.tab.describeEnd()}`, data: { tab: turn.tab.id, closed: true } };
    }
  },
});

/** By the page's own doing. */
function hasClosed({ tab }: Turn): boolean {
  if (tab.session.lostTabs.wasClosedByPerson(tab)) return false;
  return hasCode(tab.signal.reason, 'tab_gone') && !tab.hasCrashed;
}

function framingOf(turn: Turn, steps: Step[], { remarks, unanswered, failure }: BatchOutcome): ChangesFraming {
  const waiting = unanswered.filter(({ status, durationMs }) => status === undefined && durationMs === undefined);
  const events = waiting
    .slice(0, UNANSWERED_NAMED)
    .map((request) => `No answer yet: ${describeRequest(turn.tab, request)}`);
  const hasScrolled = steps.some(({ action }) => action === 'scroll');
  return { remarks: failure ? remarks : ['Done.', ...remarks], events, hasScrolled };
}

/** Names the step that failed. Whatever the steps had changed by then is told too, since it is not undone. */
async function explain(turn: Turn, steps: Step[], outcome: BatchOutcome, failure: StepFailure): Promise<TillerError> {
  const { index, error, hadSentInput } = failure;
  const lines = [error.message];
  if (steps.length > 1) {
    const earlier = index > 0 ? ' The steps before it were done.' : '';
    lines[0] = `Step ${index + 1} of ${steps.length} (${steps[index]?.action ?? ''}): ${error.message}${earlier}`;
  }
  if (hadSentInput && error.code === 'paused') lines.push("The step's input had been sent, so do not repeat it.");
  const mayHaveChanged = index > 0 || hadSentInput || hasCode(error, 'timeout', 'assertion_failed', 'dialog_open');
  if (mayHaveChanged && !turn.signal.aborted) {
    // The step's own failure matters more than one in looking at the page afterwards.
    const changes = await changesReply(turn, framingOf(turn, steps, outcome)).catch(() => undefined);
    if (changes) lines.push(changes.text);
  }
  return new TillerError(error.code, lines.join('\n'), { cause: error });
}
