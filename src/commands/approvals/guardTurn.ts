import { grantCommand } from '../../browser/approvals/siteAccess';
import { SiteGuard, type Proposal } from '../../browser/approvals/siteGuard';
import type { Turn } from '../../browser/turn';
import { CONSEQUENCES, type Card } from '../../protocol/approvals';
import { TillerError } from '../../protocol/errors';
import type { Call } from '../command';
import type { Ending, Outcome } from './approvals';
import { cardFor } from './cardFor';

/** Of a call's time, this much is kept for doing the step after a late yes. */
const STEP_SHARE = 0.1;
const MAX_STEP_MS = 5000;

/** Puts an agent's turn under the site grants, with the person to ask. */
export function guardTurn(call: Call, turn: Turn, isLeaving: boolean): SiteGuard {
  turn.guard = new SiteGuard(turn, call.host.assetsDir, (site, proposal) => ask(call, turn, site, proposal));
  turn.guard.begin(isLeaving);
  return turn.guard;
}

async function ask(call: Call, turn: Turn, site: string, proposal: Proposal): Promise<void> {
  const { approvals, options } = call;
  const { tab } = turn;
  turn.signal.throwIfAborted();
  const card = cardFor(call, tab, site, proposal);
  const decide = ({ answer, via }: Ending): void => {
    const outcome = via ? `${answer} in the ${via}` : answer;
    call.trail.record({ event: 'approval', action: card.consequence, site, outcome });
  };
  const { url, documentCount } = tab.load;
  const { dialog } = tab;
  const hasMoved = (): boolean => tab.url !== url || tab.load.documentCount !== documentCount || tab.dialog !== dialog;
  const stepMs = Math.min(MAX_STEP_MS, options.callTimeoutMs * STEP_SHARE);
  const limitMs = Math.max(0, Math.min(options.approvalTimeoutMs, call.timeLeftMs() - stepMs));

  call.progress(`Waiting for the user's approval on ${site}`);
  const watch = watchForEnd(turn, limitMs, hasMoved);
  const ending = await approvals.ask(card, watch.ended, call.elicit).finally(watch.stop);
  decide(ending);
  turn.signal.throwIfAborted();
  if (ending.answer !== 'once' && ending.answer !== 'always') throw refusalOf(call, card, ending.answer);

  const isUnchanged = !tab.load.pending && !hasMoved() && (await proposal.isUnchanged?.()) !== false;
  if (isUnchanged && !hasMoved()) return;
  decide({ answer: 'void' });
  throw refusalOf(call, card, 'void');
}

/** Not through `turn.until`, which gives way to the very dialog that a card may be about. */
function watchForEnd(
  turn: Turn,
  limitMs: number,
  hasMoved: () => boolean,
): { ended: Promise<Outcome>; stop: () => void } {
  const undo: (() => void)[] = [];
  const ended = new Promise<Outcome>((resolve) => {
    const timer = setTimeout(resolve, limitMs, 'unanswered');
    const withdraw = (): void => resolve('withdrawn');
    const check = (): void => {
      if (hasMoved()) resolve('void');
    };
    turn.signal.addEventListener('abort', withdraw);
    undo.push(
      () => clearTimeout(timer),
      () => turn.signal.removeEventListener('abort', withdraw),
      turn.tab.onChange.on(check),
    );
  });
  return { ended, stop: () => undo.forEach((each) => each()) };
}

function refusalOf({ dashboardAddress }: Call, { site, consequence }: Card, outcome: Outcome): TillerError {
  const what = `to ${CONSEQUENCES[consequence]} on ${site}`;
  if (outcome === 'void') {
    const cause = `The page changed while the user was asked for approval ${what}, so it was not done.`;
    return new TillerError('approval_void', `${cause} Take a snapshot, and repeat the step if it is still right.`);
  }
  if (outcome === 'unasked') {
    const cause = `In a signed-in session it takes the user's approval ${what}, and there is nobody to ask.`;
    const watch = dashboardAddress ? `open ${dashboardAddress} before you try again, or to ` : '';
    return new TillerError('approval_required', `${cause} Ask them to ${watch}run: ${grantCommand(site, 'full')}`);
  }
  const denial =
    outcome === 'deny'
      ? `The user denied the request ${what}. Do not try another way; ask them what they want.`
      : `The request ${what} got no answer in time, which is a denial. Tell the user before you try again.`;
  return new TillerError('approval_denied', denial);
}
