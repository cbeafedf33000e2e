import { describeFailure, type SearchOutcome, type SearchResult } from '../../research/search/outcome';
import type { Reply } from '../command';
import { counted } from '../replies/counted';
import { untrusted, warningFor } from '../replies/untrusted';

export function listResults(results: SearchResult[]): string {
  return results
    .map(({ rank, title, url, snippet }) => `${rank}. ${title}\n   ${url}\n   ${snippet}`.trimEnd())
    .join('\n');
}

export function searchReply(outcome: SearchOutcome): Reply {
  const { provider, results, failures } = outcome;
  const summary =
    results.length > 0 ? `${counted(results.length, 'result')} from ${provider}` : `${provider} has no results`;
  const list = listResults(results);
  const lines = [
    ...failures.map((failure) => `Passed over ${describeFailure(failure)}`),
    `${summary}.`,
    warningFor(list),
    list && untrusted(list),
  ];
  return { text: lines.filter(Boolean).join('\n'), summary, data: { ...outcome, untrustedContent: true } };
}
