import { surveyTab } from '../../browser/challenge/surveyTab';
import { Errands } from '../../browser/errands';
import { Extractor } from '../../browser/extract/extractor';
import { PageReader } from '../../browser/extract/pageReader';
import { sendRequest } from '../../browser/fetch/sendRequest';
import { headerValue, responseHeadersOf } from '../../browser/inspect/requestEntry';
import { statusOfPage } from '../../browser/pageRequest';
import type { Turn } from '../../browser/turn';
import { CHALLENGE_NAMES, type ChallengeKind } from '../../protocol/challenge';
import { hasCode } from '../../protocol/errors';
import type { Inquiry } from '../inquiry';
import { pastDialogs, visit } from '../visit';
import { destinationOf } from './links';
import { failureOfStatus, NoAnswer, type Hit } from './outcome';
import { asksForConsent, candidatesIn, saysNoResults, type Candidate } from './understand';

const LOOK_AGAIN_MS = 250;

/** Opens a provider's page of results and reads it. Nothing on it is clicked. */
export async function askRendered(
  turn: Turn,
  inquiry: Inquiry,
  url: URL,
  query: string,
  limit: number,
): Promise<Hit[]> {
  const { tab } = turn;
  tab.session.rules.check(url, tab);
  await turn.run(() => inquiry.gate.admitNavigation(url, inquiry));
  const documentsBefore = tab.load.documentCount;
  try {
    await visit(turn, url);
  } catch (error) {
    const status = tab.load.documentCount === documentsBefore ? undefined : statusOfPage(tab);
    if (!hasCode(error, 'navigation_failed') || status === undefined || status < 400) throw error;
    const challenge = (await surveyTab(turn))?.challenge;
    throw challenge ? challenged(challenge.kind) : failureOfStatus(status);
  }
  // A download leaves the last query's results in the tab.
  if (tab.load.documentCount === documentsBefore) throw new NoAnswer('not_understood', 'It sent a file, not a page.');

  const reader = new PageReader(turn, new Extractor(inquiry.host.assetsDir));
  const patience = Date.now() + turn.options.settleTimeoutMs;
  for (;;) {
    const candidates = await pastDialogs(turn, () => look(turn, reader, url, query));
    if (candidates) return unwrap(turn, inquiry, candidates, limit);
    if (Date.now() >= patience) {
      throw new NoAnswer('not_understood', 'Its page shows neither results nor that there are none.');
    }
    // A script may still be drawing the results.
    await pastDialogs(turn, () => turn.pause(LOOK_AGAIN_MS));
  }
}

/** Undefined if the page is not understood. */
async function look(turn: Turn, reader: PageReader, asked: URL, query: string): Promise<Candidate[] | undefined> {
  const list = await reader.resultList();
  const { url } = turn.tab;
  const challenge = (await surveyTab(turn))?.challenge;
  const wall = challenge?.isWall ? challenge.kind : undefined;
  // An unknown check is told by its words, which may be the query's.
  if (wall && wall !== 'unknown') throw challenged(wall);
  const isProviders = isSameProvider(new URL(url), asked);
  const candidates = isProviders ? candidatesIn(list, url) : [];
  if (candidates.length > (wall ? 1 : 0)) return candidates;
  if (isProviders && saysNoResults(list, url, query)) return [];
  if (wall) throw challenged(wall);
  if (asksForConsent(list, url)) throw new NoAnswer('consent', 'It asks for consent, which Tiller does not give.');
  if (!isProviders) throw new NoAnswer('not_understood', 'It led to another site.');
  return undefined;
}

/** A provider may send its visitor on to a country's domain. A "bang" in a query leads to any site at all. */
function isSameProvider(shown: URL, asked: URL): boolean {
  const nameOf = ({ hostname }: URL): string | undefined =>
    /(?:^|\.)(bing|duckduckgo|google)(\.com?)?\.[a-z]{2,3}$/.exec(hostname)?.[1];
  return shown.host === asked.host || (nameOf(asked) !== undefined && nameOf(shown) === nameOf(asked));
}

function challenged(kind: ChallengeKind): NoAnswer {
  return new NoAnswer('challenge', `It shows ${CHALLENGE_NAMES[kind]}.`);
}

async function unwrap(turn: Turn, inquiry: Inquiry, candidates: Candidate[], limit: number): Promise<Hit[]> {
  const hits: Hit[] = [];
  for (const { isOpaque, ...hit } of candidates) {
    if (isOpaque && hits.length >= limit) break;
    const url = isOpaque ? await redirectOf(turn, inquiry, new URL(hit.url)) : hit.url;
    if (url !== undefined) hits.push({ ...hit, url });
  }
  if (hits.length > 0 || candidates.length === 0) return hits;
  throw new NoAnswer('not_understood', 'Its links do not say where they lead.');
}

/** Asks the provider where its link leads, without going there. */
async function redirectOf(turn: Turn, { host }: Inquiry, url: URL): Promise<string | undefined> {
  const request = { url, method: 'GET', headers: {}, body: undefined };
  const { entry } = await sendRequest(turn, await Errands.load(host), request);
  if (entry.status === 429) throw failureOfStatus(entry.status);
  const location = headerValue(responseHeadersOf(entry), 'location');
  const destination = location === undefined ? undefined : destinationOf(location, url.href);
  return destination?.kind === 'result' ? destination.url : undefined;
}
