import type { ProviderName } from '../../protocol/options';
import type { Inquiry } from '../inquiry';
import { pageAddress, pageKey } from '../sameAddress';
import type { ProviderFailure, SearchResult } from '../search/outcome';
import { search, SearchFailed } from '../search/search';
import { distinctPages } from './distinctPages';
import { inTurns } from './inTurns';
import { rank, type Chunk } from './rank';
import { readSources, type FailedSource, type Wanted } from './readSources';

/** A burst of searches would earn a challenge. */
const SEARCHES_AT_ONCE = 2;
/** The rest of the time is for reading. */
const SEARCH_SHARE_OF_TIME = 0.6;
const CHUNK_LENGTH = { least: 300, most: 1200 };

export interface ResearchRequest {
  queries: string[];
  urls: URL[];
  searches: boolean;
  /** How many search results are read, beside `urls`. */
  maxSources: number;
  maxChars: number;
}

interface SearchReport {
  query: string;
  /** Undefined if none answered. */
  provider?: ProviderName;
  results: SearchResult[];
  failures: ProviderFailure[];
}

export interface Evidence {
  searches: SearchReport[];
  sources: { url: string; title: string; duplicates: string[]; isTruncated: boolean }[];
  failed: FailedSource[];
  /** A list for each query, best first. */
  ranked: Chunk[][];
}

/** Searches, reads what was found, and ranks its passages for each query. */
export async function research(inquiry: Inquiry, request: ResearchRequest): Promise<Evidence> {
  const { queries, urls, maxChars } = request;
  // The browser starts meanwhile. If it cannot, reading says so.
  inquiry.tabs().catch(() => undefined);
  const searches = request.searches ? await searchAll(inquiry, request) : [];
  if (urls.length === 0 && searches.every(({ provider }) => provider === undefined)) {
    throw new SearchFailed(searches[0]?.failures ?? []);
  }
  const { read, failed } = await readSources(inquiry, chooseSources(request, searches));
  const pages = distinctPages(read);
  // Each query should have room for two chunks.
  const chunkLength = Math.floor(maxChars / queries.length / 2);
  return {
    searches,
    sources: pages.map(({ url, title, duplicates, isTruncated }) => ({ url, title, duplicates, isTruncated })),
    failed,
    ranked: await rank(pages, queries, Math.min(CHUNK_LENGTH.most, Math.max(CHUNK_LENGTH.least, chunkLength))),
  };
}

async function searchAll(inquiry: Inquiry, { queries, urls, maxSources }: ResearchRequest): Promise<SearchReport[]> {
  const deadline = Date.now() + (inquiry.deadline - Date.now()) * SEARCH_SHARE_OF_TIME;
  const reports: SearchReport[] = [];
  const waiting = queries.entries();
  const work = async (): Promise<void> => {
    for (const [index, query] of waiting) {
      try {
        reports[index] = await search({ ...inquiry, deadline }, { query, limit: maxSources + urls.length });
      } catch (error) {
        if (!(error instanceof SearchFailed)) throw error;
        reports[index] = { query, results: [], failures: error.failures };
      }
    }
  };
  await Promise.all(Array.from({ length: SEARCHES_AT_ONCE }, work));
  return reports;
}

function chooseSources({ urls, maxSources }: ResearchRequest, searches: SearchReport[]): Wanted[] {
  const chosen = new Map<string, Wanted>();
  const add = (source: Wanted): void => {
    if (!chosen.has(pageKey(source.url))) chosen.set(pageKey(source.url), { ...source, url: pageAddress(source.url) });
  };
  for (const { href } of urls) add({ url: href });
  const limit = chosen.size + maxSources;
  for (const { url, title } of inTurns(searches.map(({ results }) => results))) {
    if (chosen.size < limit) add({ url, listedTitle: title });
  }
  return [...chosen.values()];
}
