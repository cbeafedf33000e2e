import { surveyTab } from '../../browser/challenge/surveyTab';
import { ignoreDialogOpen, type Turn } from '../../browser/turn';
import { CHALLENGE_NAMES, type Challenge, type ChallengeKind } from '../../protocol/challenge';
import type { Call, Reply } from '../command';
import type { Framing } from '../replies/pageReply';
import { askPerson } from './tellPerson';

/** The kinds that often let a browser through after a few seconds, with nothing done to them. */
const SELF_CLEARING: ReadonlySet<ChallengeKind> = new Set(['cloudflare', 'turnstile', 'unknown']);
const POLL_MS = 250;

interface Meeting {
  remarks: string[];
  data: { challenge?: ChallengeKind };
}

function isLogin({ kind }: Challenge): boolean {
  return kind === 'login' || kind === 'one_time_code';
}

export function describeChallenge(challenge: Challenge): string {
  const next = isLogin(challenge) ? 'If you cannot fill it, hand' : 'Do not try to solve it: hand';
  return `The page shows ${CHALLENGE_NAMES[challenge.kind]}. ${next} off with browser_challenge.`;
}

/**
 * A reply that also tells of a wall on the page that the tab has just reached. The page is asked about that and read
 * in the same round trip, unless the wall may be waited out: then there is another page to read.
 */
export async function replyOnArrival<Framed extends Framing>(
  call: Call,
  turn: Turn,
  framing: Framed,
  reply: (turn: Turn, framed: Promise<Framed>) => Promise<Reply>,
): Promise<Reply> {
  const framed = meetChallenge(call, turn).then(({ remarks, data }) => ({
    ...framing,
    remarks: [...(framing.remarks ?? []), ...remarks],
    data: { ...framing.data, ...data },
  }));
  if (call.options.challengeAutoSolve) await framed;
  return reply(turn, framed);
}

/** For a script, which can hand nothing off, but must not take a bot check for the page. */
export async function describeWall(turn: Turn): Promise<string[]> {
  const wall = wallOf((await surveyTab(turn))?.challenge);
  return wall
    ? [`The page shows ${CHALLENGE_NAMES[wall.kind]}, so this may not be the content that you asked for.`]
    : [];
}

async function meetChallenge(call: Call, turn: Turn): Promise<Meeting> {
  const met = wallOf((await surveyTab(turn))?.challenge);
  if (!met) return { remarks: [], data: {} };
  const mayWait = call.options.challengeAutoSolve && SELF_CLEARING.has(met.kind);
  const wall = mayWait ? await waitOut(call, turn, met) : met;
  const cleared = `The page showed ${CHALLENGE_NAMES[met.kind]}, which cleared by itself.`;
  if (!wall) return { remarks: [cleared], data: {} };

  const data = { challenge: wall.kind };
  // An agent may have been given what a login asks for.
  if (!call.options.challengeAutoSolve || isLogin(wall)) return { remarks: [describeChallenge(wall)], data };
  const shows = `The page shows ${CHALLENGE_NAMES[wall.kind]}.`;
  return { remarks: [shows, askPerson(call, turn.tab, `${shows} Please pass it.`, wall)], data };
}

/** Touches nothing. Returns the wall that is there in the end. */
async function waitOut(call: Call, turn: Turn, met: Challenge): Promise<Challenge | undefined> {
  const { load } = turn.tab;
  const { waitTimeoutMs, settleTimeoutMs } = call.options;
  const until = Date.now() + Math.min(waitTimeoutMs, (call.deadline - Date.now()) / 2);
  call.progress(`Waiting for ${CHALLENGE_NAMES[met.kind]} to clear`);
  let wall: Challenge | undefined = met;
  while (wall && SELF_CLEARING.has(wall.kind) && Date.now() < until && !turn.tab.dialog) {
    await turn.pause(POLL_MS).catch(ignoreDialogOpen);
    await turn.until(() => load.hasReached('load'), settleTimeoutMs).catch(ignoreDialogOpen);
    const survey = load.hasReached('domcontentloaded') ? await surveyTab(turn) : undefined;
    if (survey) wall = wallOf(survey.challenge);
  }
  return wall;
}

function wallOf(challenge: Challenge | undefined): Challenge | undefined {
  return challenge?.isWall ? challenge : undefined;
}
