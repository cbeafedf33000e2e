import { glance } from '../../browser/challenge/awaitOutcome';
import type { Tab } from '../../browser/tab';
import type { Call } from '../command';

const ANSWER_LIMIT_MS = 2000;

/**
 * The tab that a wait means if it names none. That is the current one, unless it has nothing to wait for while the
 * caller's handoff on another is unsettled: its "no challenge" would then pass for the person's answer.
 */
export async function tabToAwait({ caller, signal }: Call, current: Tab): Promise<Tab> {
  const { control } = current.session;
  const asked = control.unsettledTabOf(caller);
  if (!asked || asked === current) return current;
  if (control.holdOn(current) ?? control.handoffOn(current)) return current;
  // The agent did not choose the tab that became current when its own closed.
  if (asked.signal.aborted) return asked;
  const survey = await glance(current, ANSWER_LIMIT_MS, signal);
  return survey?.challenge ? current : asked;
}
