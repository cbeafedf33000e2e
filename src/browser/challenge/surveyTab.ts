import type { Challenge, ChallengeSurvey } from '../../protocol/challenge';
import { within } from '../../protocol/within';
import { openFrame } from '../approvals/closedContent';
import { headerValue, responseHeadersOf } from '../inspect/requestEntry';
import { lastPageRequest } from '../pageRequest';
import type { Tab } from '../tab';
import { ignoreUnreadable, type Turn } from '../turn';

/** A frame in another process can be stuck while the page is not. */
const FRAME_LIMIT_MS = 500;

/** Looks for a challenge. Undefined if the page cannot say: it is an error page, is navigating, or has a dialog open. */
export async function surveyTab(turn: Turn): Promise<ChallengeSurvey | undefined> {
  const { tab } = turn;
  if (tab.load.isErrorPage) return undefined;
  const survey = await turn.call(tab.documents.main, 'surveyChallenge').catch(ignoreUnreadable);
  if (!survey?.isSparse) return survey;
  if (isCloudflareChallenge(tab)) return { ...survey, challenge: { kind: 'cloudflare', isWall: true } };
  if (survey.challenge || survey.frames.length === 0) return survey;
  const inFrames = survey.frames.map((id) => within(FRAME_LIMIT_MS, wallInFrame(turn, id).catch(ignoreUnreadable)));
  return { ...survey, challenge: (await Promise.all(inFrames)).find(Boolean) };
}

async function wallInFrame(turn: Turn, id: number): Promise<Challenge | undefined> {
  const { documents } = turn.tab;
  const frame = await turn.run(() => openFrame(turn, { document: documents.main, id }));
  const challenge = frame && (await turn.call(frame, 'surveyChallenge')).challenge;
  // A widget's own frame has such words even once it is passed, or when it is only a badge.
  return challenge?.isWall && challenge.kind !== 'unknown' ? challenge : undefined;
}

/** Cloudflare marks every challenge page with this header, whatever its markup and language. */
function isCloudflareChallenge(tab: Tab): boolean {
  const { load } = tab;
  const page = lastPageRequest(tab);
  const isShown = page !== undefined && load.url.startsWith(page.url) && page.startedAt <= load.committedAt;
  return isShown && headerValue(responseHeadersOf(page), 'cf-mitigated') === 'challenge';
}
