import { describeRequest, describeStatus, describeStep, hasFailed, quote } from '../../recording/describeStep';
import { gapsOf } from '../../recording/playable';
import type { Run, RunStep } from '../../store/runFormat';
import type { Reply } from '../command';
import { untrusted, warningFor } from '../replies/untrusted';

/** Kept for Tiller's own lines. */
const REMARKS_ROOM = 400;

/** As many steps as fit: the last ones, or those that start at `from`. */
export function listReply(run: Run, from: number | undefined, maxChars: number): Reply {
  const wanted = run.steps.filter(({ number = 0 }) => number >= (from ?? 0));
  const hasTabs = new Set(run.steps.map(({ tab }) => tab)).size > 1;
  const steps: RunStep[] = [];
  let room = maxChars - REMARKS_ROOM;
  for (const step of from === undefined ? wanted.toReversed() : wanted) {
    room -= lineOf(step, hasTabs).length + 1;
    if (room < 0 && steps.length > 0) break;
    steps.push(step);
  }
  if (from === undefined) steps.reverse();

  const listing = steps.map((step) => lineOf(step, hasTabs)).join('\n');
  const span = `Steps ${steps[0]?.number} to ${steps.at(-1)?.number} of ${run.steps.at(-1)?.number}. Pass from for others.`;
  const lines = [
    ...gapsOf(run),
    steps.length < wanted.length && span,
    warningFor(listing),
    listing ? untrusted(listing) : `There is no step${from === undefined ? ' yet' : ` from ${from} on`}.`,
  ];
  return { text: lines.filter(Boolean).join('\n'), data: { steps, dropped: run.dropped ?? 0, untrustedContent: true } };
}

function lineOf(step: RunStep, hasTabs: boolean): string {
  const { number, at = '', ms, by, tab, outcome, opens, exceptions = [], requests = [] } = step;
  const effects = [
    ...(opens ? [`opened ${opens}`] : []),
    ...exceptions.map((text) => `threw ${quote(text)}`),
    ...requests.filter(hasFailed).map((request) => `${describeRequest(request)}: ${describeStatus(request.status)}`),
  ];
  const words = [`${number}.`, at.slice(11, 19), hasTabs && tab, by && '(person)', `${describeStep(step)}:`, outcome];
  return [words.filter(Boolean).join(' '), ...(by ? [] : [`${ms} ms`]), ...effects].join(', ');
}
