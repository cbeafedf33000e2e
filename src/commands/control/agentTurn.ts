import type { HoldEnd } from '../../browser/control/hold';
import { withholdFields } from '../../browser/control/withholdFields';
import type { Tab } from '../../browser/tab';
import type { Turn } from '../../browser/turn';
import type { Caller } from '../../protocol/caller';
import { within } from '../../protocol/within';

const ANSWER_LIMIT_MS = 1000;

/** Lets an agent's turn begin. After a hand-back, the refs that it still has must not give a person's typing away. */
export async function beginAgentTurn(turn: Turn, caller: Caller): Promise<void> {
  const { tab } = turn;
  const { shared } = tab.session.browser;
  if (shared) await shared.use(tab.targetId, caller);
  tab.session.control.admit(turn);
  if (!tab.session.control.untoldEndOn(tab)) return;
  const reviews = tab.documents.live.map((document) => turn.run(() => withholdFields(tab, document)));
  await within(ANSWER_LIMIT_MS, Promise.allSettled(reviews));
  turn.signal.throwIfAborted();
}

const ENDS: Record<HoldEnd, string> = {
  done: 'and has handed it back.',
  cleared: 'and the challenge is gone, so it is yours again.',
  lapsed: 'and left without handing it back. It is yours again, but they may not have finished.',
};

/** Watches one call on a tab, and says afterwards, once, that a person had the tab in between. */
export function handBackNews(tab: Tab): () => string | undefined {
  const { control } = tab.session;
  const { seen } = tab;
  return () => {
    const end = control.untoldEndOn(tab);
    if (!end) return undefined;
    control.markTold(tab);
    const hint = tab.seen === seen ? ' browser_snapshot with mode diff shows what changed.' : '';
    return `A person took over tab ${tab.id} ${ENDS[end]}${hint}`;
  };
}
