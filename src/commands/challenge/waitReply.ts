import { awaitOutcome } from '../../browser/challenge/awaitOutcome';
import { surveyTab } from '../../browser/challenge/surveyTab';
import type { Tab } from '../../browser/tab';
import { CHALLENGE_NAMES } from '../../protocol/challenge';
import type { Call, Reply } from '../command';
import { changesReply } from '../replies/changesReply';

/** Kept from the call's time, to read the page afterwards. */
const MAX_RESERVE_MS = 5000;

const SUMMARIES = {
  done: 'Handed back',
  declined: 'Declined',
  cleared: 'No challenge is left',
  lapsed: 'Went back by itself',
  waiting: 'Still waiting',
};

/** Waits for the person, or for a challenge to go, and tells what changed. */
export async function waitReply(call: Call, tab: Tab, timeoutMs = Infinity): Promise<Reply> {
  const { session } = tab;
  const { control } = session;
  const reserveMs = Math.min(MAX_RESERVE_MS, call.options.callTimeoutMs / 3);
  const deadline = Math.min(Date.now() + timeoutMs, call.deadline - reserveMs);
  const isWithPerson = control.holdOn(tab) !== undefined || control.requestOn(tab) !== undefined;
  // The person may have answered between two calls.
  const isAnswered = !isWithPerson && (control.handoffOn(tab) ?? control.untoldEndOn(tab)) !== undefined;
  call.progress(isWithPerson ? 'Waiting for the person' : 'Waiting for the page');
  const release = session.hold();
  const isOver = isAnswered || (await awaitOutcome(tab, deadline, call.signal).finally(release));
  if (!isOver) {
    const data = { session: session.id, tab: tab.id, outcome: 'waiting' };
    return { text: stillWaiting(tab), data, summary: SUMMARIES.waiting };
  }

  return call.onTab({ session: session.id, tab: tab.id }, async (turn) => {
    const wasHeld = control.untoldEndOn(tab) !== undefined;
    const outcome = control.takeOutcome(tab) ?? control.untoldEndOn(tab) ?? 'cleared';
    const challenge = (await surveyTab(turn))?.challenge;
    const remarks: string[] = [];
    if (outcome === 'declined') remarks.push('The person declined. Go on without them, or tell them why you cannot.');
    if (challenge) remarks.push(`The page shows ${CHALLENGE_NAMES[challenge.kind]}.`);
    else if (outcome === 'cleared' && !wasHeld) remarks.push('The page shows no challenge now.');
    const reply = await changesReply(turn, { remarks, data: { outcome, challenge: challenge?.kind } });
    return { ...reply, summary: SUMMARIES[outcome] };
  });
}

function stillWaiting(tab: Tab): string {
  const { control } = tab.session;
  if (control.holdOn(tab)) return 'The person still has the tab. Wait again.';
  if (control.requestOn(tab)) return 'The person has not answered yet. Wait again.';
  return 'The page is not yet known to be clear, and nobody has been asked. Wait again, or hand off.';
}
