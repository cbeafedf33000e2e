import { setImmediate as nextTurn } from 'node:timers/promises';
import MiniSearch from 'minisearch';
import { shorten } from '../../protocol/shorten';
import { passagesOf } from './passages';
import { termOf, termsOfQuery, wordsOf } from './terms';

const BOOSTS = { text: 1, heading: 1.5, context: 0.5 };
/** A section's further passages count for less, so that one long section does not fill the reply. */
const REPEAT_WEIGHT = 0.5;
/** BM25 slights the query's subject, since that word is all over the pages that were found. A title makes up for it. */
const TITLE_WEIGHT = 1.5;
const MAX_HEADING_LENGTH = 200;
const PASSAGES_PER_TURN = 100;

export interface RankedPage {
  url: string;
  title: string;
  markdown: string;
}

export interface Chunk {
  query: string;
  url: string;
  title: string;
  /** The nearest heading above it, if there is one. */
  heading: string;
  text: string;
  /** Comparable only among one query's chunks. */
  score: number;
}

interface Indexed extends Omit<Chunk, 'query' | 'score'> {
  id: number;
  /** The page's title and the outer headings. */
  context: string;
}

/** Ranks the pages' passages by BM25. Each query has a list, best first. */
export async function rank(pages: RankedPage[], queries: string[], maxLength: number): Promise<Chunk[][]> {
  const index = indexFor(new Set(queries.flatMap(termsOfQuery)));
  const indexed: Indexed[] = [];
  for (const { url, title, markdown } of pages) {
    for (const { headings, text } of passagesOf(markdown, maxLength)) {
      const heading = shorten(headings.at(-1) ?? '', MAX_HEADING_LENGTH);
      const context = [title, ...headings.slice(0, -1).map((outer) => shorten(outer, MAX_HEADING_LENGTH))].join('\n');
      const passage = { id: indexed.length, url, title, heading, context, text };
      indexed.push(passage);
      index.add(passage);
      // Other calls share this thread.
      if (indexed.length % PASSAGES_PER_TURN === 0) await nextTurn();
    }
  }
  return queries.map((query) => bestFor(query, index, indexed));
}

/** Only the terms that will be looked up are kept, which spares most of the time and memory. */
function indexFor(wanted: Set<string>): MiniSearch<Indexed> {
  const terms = new Map<string, string>();
  return new MiniSearch<Indexed>({
    fields: Object.keys(BOOSTS),
    tokenize: wordsOf,
    processTerm(word) {
      const term = terms.get(word) ?? termOf(word);
      terms.set(word, term);
      return wanted.has(term) && term;
    },
    searchOptions: { boost: BOOSTS, tokenize: termsOfQuery, processTerm: (term) => term },
  });
}

function bestFor(query: string, index: MiniSearch<Indexed>, indexed: Indexed[]): Chunk[] {
  const repeats = new Map<string, number>();
  const asked = new Set(termsOfQuery(query));
  const chunks = index.search(query).flatMap(({ id, score }): Chunk[] => {
    const passage = indexed[Number(id)];
    if (!passage) return [];
    const { url, title, heading, text } = passage;
    const before = repeats.get(`${url} ${heading}`) ?? 0;
    repeats.set(`${url} ${heading}`, before + 1);
    const ofTitle = shareAsked(title, asked) > 0 ? TITLE_WEIGHT : 1;
    const weighed = score * (1 + shareAsked(heading, asked)) * ofTitle * (before > 0 ? REPEAT_WEIGHT : 1);
    return [{ query, url, title, heading, text, score: Number(weighed.toPrecision(4)) }];
  });
  return chunks.sort((one, other) => other.score - one.score);
}

/** A heading that says nothing but what was asked counts for more than one that only mentions it. */
function shareAsked(name: string, asked: Set<string>): number {
  const terms = termsOfQuery(name.slice(0, MAX_HEADING_LENGTH).replace(/^[\d.]+ /, ''));
  return terms.filter((term) => asked.has(term)).length / Math.max(1, terms.length);
}
