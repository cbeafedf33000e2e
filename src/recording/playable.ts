import { TillerError } from '../protocol/errors';
import type { Run, RunStep, RunText } from '../store/runFormat';
import { CLOSED_SITE } from './entry';
import type { Recorded } from './toRun';

export type SecretValues = ReadonlyMap<string, string>;

/** A step that was refused changed nothing. One that failed because the page threw is what a run is kept for. */
function isPlayable(step: RunStep): boolean {
  const isExpectation = step.action === 'wait' || step.action === 'assert';
  // What has gone can no longer be described.
  const isVacant = isExpectation && !step.target && step.value === undefined && (step.expect ?? step.unreachable);
  if (isVacant) return false;
  return step.outcome === 'ok' || (step.outcome === 'action_failed' && step.exceptions !== undefined);
}

export function isLoad({ action }: Pick<RunStep, 'action'>): boolean {
  return /^(navigate|reload|back|forward)$/.test(action);
}

/** The steps to do again, each with its number. */
export function playableSteps({ steps }: Run): (RunStep & { number: number })[] {
  return steps.map((step, index) => ({ ...step, number: step.number ?? index + 1 })).filter(isPlayable);
}

export function requireSteps(run: Run): void {
  if (playableSteps(run).some(({ action }) => action !== 'open')) return;
  throw new TillerError('not_found', 'The run has no step that was done. Open a page and act on it first.');
}

/** The run from one step on. A tab that was already on a page by then gets a step that opens it. */
export function startingAt({ run, pages }: Recorded, from = 0): Run {
  const earlier = run.steps.filter(({ number = 0, action }) => number < from && action === 'emulate');
  const placed = new Set<string>();
  const steps = run.steps
    .filter(({ number = 0 }) => number >= from)
    .flatMap((step): RunStep[] => {
      const { tab, action, opens, number = 0 } = step;
      if (!isPlayable(step) || action === 'emulate' || action === 'open') return [step];
      const page = pages.get(number) ?? 'about:blank';
      const needsPage = !placed.has(tab) && action !== 'navigate' && action !== 'close' && page !== 'about:blank';
      placed.add(tab).add(opens ?? tab);
      return needsPage ? [{ number, action: 'navigate', tab, value: page, outcome: 'ok' }, step] : [step];
    });
  return { ...run, steps: [...earlier, ...steps] };
}

/** The placeholders that a replay needs values for. */
export function secretNamesOf(run: Run): string[] {
  const namesIn = (value: unknown): string[] => {
    if (typeof value !== 'object' || value === null) return [];
    return 'secret' in value ? [String(value.secret)] : Object.values(value).flatMap(namesIn);
  };
  return [...new Set(namesIn(playableSteps(run)))];
}

export function filledIn(text: RunText, secrets: SecretValues, encode = (value: string): string => value): string {
  return [text]
    .flat()
    .map((piece) => (typeof piece === 'string' ? piece : encode(secrets.get(piece.secret) ?? '')))
    .join('');
}

/** For people to read. */
export function shownText(text: RunText): string {
  return [text]
    .flat()
    .map((piece) => (typeof piece === 'string' ? piece : `<${piece.secret}>`))
    .join('');
}

/** What the run lacks, so that it may not go as it did. */
export function gapsOf({ dropped, unrecorded = [] }: Run): string[] {
  const tools = unrecorded.filter((name) => /^\w+$/.test(name));
  return [
    ...(dropped ? [`The record had no room for its first ${dropped} steps.`] : []),
    ...(tools.length > 0 ? [`What ${tools.join(' and ')} did is not in it.`] : []),
    ...(unrecorded.includes(CLOSED_SITE) ? ['What was done on a site that is closed to agents is not in it.'] : []),
  ];
}
