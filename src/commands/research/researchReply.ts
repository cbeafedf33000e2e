import { fitBudget } from '../../research/evidence/fitBudget';
import type { Chunk } from '../../research/evidence/rank';
import type { Evidence } from '../../research/evidence/research';
import type { Reply } from '../command';
import { counted } from '../replies/counted';
import { INSTRUCTION_WARNING, untrusted, warningFor } from '../replies/untrusted';
import { describeSearches } from './describeSearches';

/** Room for the first line, which counts the chunks, and for a warning. */
const HEAD_LENGTH = 100 + INSTRUCTION_WARNING.length;

export function researchReply(evidence: Evidence, queries: string[], maxChars: number): Reply {
  const { sources, failed, ranked } = evidence;
  const searches = evidence.searches.map(({ results, ...rest }) => ({ ...rest, resultCount: results.length }));
  const unmatched = sources.length > 0 ? queries.filter((_query, index) => ranked[index]?.length === 0) : [];
  const troubles = [
    ...failed.map(({ url, code, reason }) => `Failed: ${url} (${code}) ${reason}`),
    ...sources.filter(({ isTruncated }) => isTruncated).map(({ url }) => `Only its start was searched: ${url}`),
  ];
  const notes = [
    ...describeSearches(searches),
    ...unmatched.map((query) => `Nothing that was read matches ${JSON.stringify(query)}.`),
    // The addresses are a search result's, or a redirect's.
    ...(troubles.length > 0 ? [untrusted(troubles.join('\n'))] : []),
  ].join('\n');

  const write = ({ text, url, title, heading, query }: Chunk): string =>
    untrusted(text, { url, title, heading, query: queries.length > 1 ? query : undefined });
  // Many failures must not crowd out what was found.
  const budget = Math.max(maxChars / 2, maxChars - HEAD_LENGTH - notes.length);
  const { chunks, omitted } = fitBudget(ranked, Math.floor(budget), (chunk) => write(chunk).length + 1);
  const written = chunks.map(write).join('\n');
  const summary = `${counted(chunks.length, 'chunk')} from ${counted(sources.length, 'source')} read`;
  const head = omitted > 0 ? `${summary}. ${omitted} more did not fit maxChars.` : `${summary}.`;
  return {
    text: [head, notes, warningFor(written), written].filter(Boolean).join('\n'),
    summary,
    data: {
      chunks: chunks.map((chunk) => ({ ...chunk, untrustedContent: true })),
      omitted,
      sources,
      failed,
      searches,
      untrustedContent: true,
    },
  };
}
