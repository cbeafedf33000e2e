import type { ChallengeSurvey } from '../../protocol/challenge';
import { untilControl } from '../control/untilControl';
import type { Tab } from '../tab';
import { Turn } from '../turn';
import { within } from '../../protocol/within';
import { surveyTab } from './surveyTab';

const POLL_MS = 400;
const ANSWER_LIMIT_MS = 2000;
/** One step of a login gives way to the next by way of a page that shows neither. */
const GONE_FOR_MS = 800;
/** A tab is taken back from a person only once they have left it alone for this long. */
const LEFT_ALONE_MS = 3000;

/** Waits until the person is done with the tab, or its challenge has gone. False if the deadline comes first. */
export async function awaitOutcome(tab: Tab, deadline: number, signal: AbortSignal): Promise<boolean> {
  const { session } = tab;
  const { control } = session;
  const isWithPerson = (): boolean => control.holdOn(tab) !== undefined || control.requestOn(tab) !== undefined;
  let hasPerson = false;
  let goneSince: number | undefined;
  for (;;) {
    tab.signal.throwIfAborted();
    hasPerson ||= isWithPerson();
    if (hasPerson && !isWithPerson()) return true;
    if (Date.now() >= deadline) return false;

    const endsWithChallenge = !hasPerson || control.requestOn(tab)?.challenge !== undefined;
    const survey = endsWithChallenge
      ? await glance(tab, Math.min(ANSWER_LIMIT_MS, deadline - Date.now()), signal)
      : undefined;
    goneSince = survey && isGone(tab, survey) ? (goneSince ?? Date.now()) : undefined;
    if (goneSince !== undefined && (await clearIfSettled(tab, goneSince))) return true;

    const isOver = (): boolean => tab.signal.aborted || (hasPerson && !isWithPerson());
    await untilControl(session, isOver, Math.min(POLL_MS, deadline - Date.now()), signal);
  }
}

/** Looks outside the tab's queue, and past a hold. No more than the kind of challenge comes of it. */
export async function glance(tab: Tab, limitMs: number, signal: AbortSignal): Promise<ChallengeSurvey | undefined> {
  if (!tab.load.hasReached('domcontentloaded')) return undefined;
  const turn = new Turn(tab, signal);
  return within(limitMs, surveyTab(turn)).finally(() => turn.close());
}

function isGone(tab: Tab, { challenge, asksForInput }: ChallengeSurvey): boolean {
  const { control } = tab.session;
  const hold = control.holdOn(tab);
  // A form on the page that a wall gave way to may have a widget of its own.
  const isStillThere =
    challenge !== undefined && (challenge.isWall || control.requestOn(tab)?.challenge?.isWall !== true);
  if (isStillThere) return false;
  return !hold || (!asksForInput && hold.tabs.size === 1);
}

async function clearIfSettled(tab: Tab, goneSince: number): Promise<boolean> {
  const { control } = tab.session;
  const hold = control.holdOn(tab);
  if (!hold) {
    if (Date.now() - goneSince < GONE_FOR_MS) return false;
    control.closeRequest(tab, 'cleared');
    return true;
  }
  const isAsked = control.requestOn(tab) !== undefined;
  if (!isAsked || Date.now() - Math.max(goneSince, hold.lastInputAt) < LEFT_ALONE_MS) return false;
  await control.handBack(tab, 'cleared');
  return true;
}
