import { inTurns } from './inTurns';
import { cut } from './passages';
import type { Chunk } from './rank';

/** The least of the best chunk that is given, however small the budget. */
const MIN_TEXT_LENGTH = 100;

export interface Fitted {
  /** By query, and best first. */
  chunks: Chunk[];
  /** How many more would have been given with a larger budget. */
  omitted: number;
}

/** Takes each query's best chunks in turn while they fit. No text is given twice. */
export function fitBudget(ranked: Chunk[][], budget: number, sizeOf: (chunk: Chunk) => number): Fitted {
  const taken = new Map<string, Chunk>();
  const fullQueries = new Set<string>();
  let room = budget;
  const candidates = inTurns(ranked);
  for (const chunk of candidates) {
    if (taken.has(chunk.text) || fullQueries.has(chunk.query)) continue;
    const excess = sizeOf(chunk) - room;
    if (excess > 0) fullQueries.add(chunk.query);
    if (excess > 0 && taken.size > 0) continue;
    const [text = ''] = cut(chunk.text, Math.max(MIN_TEXT_LENGTH, chunk.text.length - excess));
    const fitted = { ...chunk, text: text.trimEnd() };
    taken.set(chunk.text, fitted);
    room -= sizeOf(fitted);
  }
  const chunks = [...taken.values()];
  return {
    chunks: ranked.flatMap(([best]) => chunks.filter(({ query }) => query === best?.query)),
    omitted: new Set(candidates.map(({ text }) => text)).size - taken.size,
  };
}
