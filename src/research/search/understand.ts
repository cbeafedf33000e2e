import type { ResultList } from '../../protocol/extractApi';
import { destinationOf } from './links';
import type { Hit } from './outcome';

export interface Candidate extends Hit {
  /** Its address is still the provider's redirect. */
  isOpaque: boolean;
}

const NO_RESULTS = [
  /^(sorry!? )?(there are )?no (more )?results( were)?( found)?( for\b.*|\..*)?$/im,
  /^your search\b.*\bdid not match any (documents|results)/im,
  /^(sorry!? )?we didn['’]t find any results/im,
  /^it looks like there aren['’]t m?any (great |good )?matches/im,
];
/** A page that links to more sites than this has results, whatever a line in it says. */
const MAX_LINKS_BESIDE_NO_RESULTS = 2;
const CONSENT = /\bbefore you continue\b|\b(accept|reject) all\b|\balle (akzeptieren|ablehnen)\b|\btout accepter\b/i;

/** The entries that are results: no ads, and none of the provider's own pages. */
export function candidatesIn({ entries }: ResultList, pageUrl: string): Candidate[] {
  const candidates = entries.flatMap(({ title, url, snippet, isAd }) => {
    const destination = destinationOf(url, pageUrl);
    if (isAd || !('url' in destination)) return [];
    return [{ title, url: destination.url, snippet, isOpaque: destination.kind === 'opaque' }];
  });
  // Any page may have one heading that is a link.
  return candidates.length === 1 && candidates[0]?.snippet === '' ? [] : candidates;
}

/** Only the provider's own words count, and so not the query that it repeats. */
export function saysNoResults({ text, links }: ResultList, pageUrl: string, query: string): boolean {
  const leadsOut = links.filter((link) => 'url' in destinationOf(link, pageUrl));
  const lines = text.split('\n').filter((line) => line.trim().toLowerCase() !== query.toLowerCase());
  return leadsOut.length <= MAX_LINKS_BESIDE_NO_RESULTS && NO_RESULTS.some((words) => words.test(lines.join('\n')));
}

export function asksForConsent({ text }: ResultList, pageUrl: string): boolean {
  return new URL(pageUrl).hostname.startsWith('consent.') || CONSENT.test(text);
}
