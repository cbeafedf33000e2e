import type { Turn } from '../browser/turn';
import { guardTurn } from './approvals/guardTurn';
import type { Call, CommandInfo } from './command';

/** Checks again after the wait in the queue, and lets nothing out of a page that the rules refuse or that is closed. */
export async function withinRules<Result>(
  call: Call,
  { leavesPage }: CommandInfo,
  turn: Turn,
  use: (turn: Turn) => Promise<Result>,
): Promise<Result> {
  const { tab } = turn;
  const objection = call.access.objectionTo(call.caller);
  if (objection) throw objection;
  if (!leavesPage) tab.session.rules.checkPageOf(tab);
  const guard = guardTurn(call, turn, leavesPage === true);
  const { documentCount } = tab.load;
  try {
    const result = await use(turn);
    tab.session.rules.checkPageOf(tab);
    guard.requireOpenTab();
    return result;
  } catch (error) {
    // A failure may quote the page that it led to.
    if (tab.load.documentCount !== documentCount) {
      tab.session.rules.checkPageOf(tab);
      guard.requireOpenTab();
    }
    throw error;
  }
}
