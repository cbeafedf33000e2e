import type { RunRequest, RunStep } from '../../store/runFormat';
import { describeRequest, describeStatus, quote } from '../describeStep';
import { isLoad } from '../playable';
import { comment } from './literals';

const MIN_PAUSE_MS = 500;

export function isServerFault({ status }: RunRequest): boolean {
  return status >= 500;
}

/** What a page does as it loads is not put down to the step. */
export function isFaulty(step: RunStep): boolean {
  return !isLoad(step) && (step.exceptions !== undefined || (step.requests ?? []).some(isServerFault));
}

export function faultComments(step: RunStep): string[] {
  const { exceptions = [], requests = [] } = step;
  const refused = requests.filter(({ method, status }) => method !== 'GET' && status >= 400 && status < 500);
  if (!isFaulty(step)) {
    // A refusal may be what the run set out to see, so it is left to the reader whether the assertions are right.
    return refused.map((request) =>
      comment(`This expects ${describeRequest(request)} to answer ${request.status}, as it did when recorded.`),
    );
  }
  const answers = [...refused, ...requests.filter(isServerFault)].map(
    (request) => `${describeRequest(request)} answered ${describeStatus(request.status)}`,
  );
  const faults = [...answers, ...exceptions.map((text) => `the page threw ${quote(text)}`)];
  return faults.map((fault) => comment(`When this was recorded, ${fault}.`));
}

/** A step that threw has nothing to wait for: its mended form may show anything, and send other requests. */
export function pauseCode(group: RunStep[], page: string): string[] {
  const throwing = group.filter((step) => step.exceptions && !isLoad(step));
  if (throwing.length === 0) return [];
  const longestMs = Math.max(...throwing.map(({ ms = 0 }) => ms));
  const pauseMs = Math.max(1, Math.ceil((2 * longestMs) / MIN_PAUSE_MS)) * MIN_PAUSE_MS;
  return [`await ${page}.waitForTimeout(${pauseMs}); // Time to throw. Once it is mended, assert what shows instead.`];
}
