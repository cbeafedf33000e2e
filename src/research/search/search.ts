import type { Sessions } from '../../browser/sessions';
import { hasCode, isLaunchFailure, messageOf, TillerError } from '../../protocol/errors';
import type { ProviderName } from '../../protocol/options';
import { shorten } from '../../protocol/shorten';
import type { Inquiry } from '../inquiry';
import { pageKey, withoutTracking } from '../sameAddress';
import { withTimeLimit } from '../withTimeLimit';
import { askRendered } from './askRendered';
import { askSearxng } from './askSearxng';
import { CoolDowns, type CoolDown } from './coolDowns';
import {
  describeFailure,
  NoAnswer,
  type Hit,
  type ProviderFailure,
  type SearchOutcome,
  type SearchResult,
} from './outcome';
import { providersOf, queryUrl, type Provider } from './providers';

const MAX_PROVIDER_MS = 15_000;
/** A provider that had less time than this is not to blame for being late. */
const FAIR_CHANCE_MS = 3000;
const MAX_TITLE_LENGTH = 200;
const MAX_SNIPPET_LENGTH = 400;

export interface SearchRequest {
  query: string;
  limit: number;
  provider?: ProviderName | undefined;
}

/** No provider answered, which says nothing of whether there are results. */
export class SearchFailed extends TillerError {
  readonly failures: ProviderFailure[];

  constructor(failures: ProviderFailure[]) {
    const next = 'Try again later, or set searxngUrl or searchProviders.';
    super('search_failed', ['No search provider answered.', ...failures.map(describeFailure), next].join('\n'));
    this.failures = failures;
  }
}

const coolDownsByRuntime = new WeakMap<Sessions, CoolDowns>();

/** Asks the providers in turn, until one answers. */
export async function search(inquiry: Inquiry, request: SearchRequest): Promise<SearchOutcome> {
  const coolDowns = coolDownsByRuntime.get(inquiry.sessions) ?? new CoolDowns();
  coolDownsByRuntime.set(inquiry.sessions, coolDowns);
  const queue = providersOf(inquiry.options, request.provider);
  const failures = new Map<Provider, ProviderFailure>();

  for (let provider = queue.shift(); provider; provider = queue.shift()) {
    const { name, address } = provider;
    const coolDown = coolDowns.of(address);
    if (coolDown && (coolDown.isRefusal || !failures.has(provider))) {
      failures.set(provider, { provider: name, reason: 'cooling_down', message: describeCoolDown(coolDown) });
      // A fault may have passed, so such a provider is still the last resort.
      if (!coolDown.isRefusal) queue.push(provider);
      continue;
    }
    inquiry.progress(`Asking ${name}: ${request.query}`);
    const limitMs = shareOfTime(inquiry, queue.length + 1);
    try {
      const results = resultsOf(await ask(inquiry, provider, request, limitMs), name).slice(0, request.limit);
      coolDowns.end(address);
      failures.delete(provider);
      return { query: request.query, provider: name, results, failures: [...failures.values()] };
    } catch (error) {
      inquiry.signal.throwIfAborted();
      const { reason, message } = asNoAnswer(error);
      if (reason !== 'timeout' || limitMs >= FAIR_CHANCE_MS) coolDowns.begin(address, reason);
      failures.set(provider, { provider: name, reason, message });
    }
  }
  throw new SearchFailed([...failures.values()]);
}

function describeCoolDown({ reason, until }: CoolDown): string {
  return `It failed earlier (${reason}), and rests for ${Math.ceil((until - Date.now()) / 1000)} s more.`;
}

/** A provider that hangs must leave time for those after it. */
function shareOfTime({ deadline }: Inquiry, providersLeft: number): number {
  const leftMs = deadline - Date.now();
  return Math.round(Math.max(0, Math.min(MAX_PROVIDER_MS, providersLeft > 1 ? leftMs / 2 : leftMs)));
}

function ask(inquiry: Inquiry, provider: Provider, { query, limit }: SearchRequest, limitMs: number): Promise<Hit[]> {
  const url = queryUrl(provider, query);
  const lateness = new TillerError('timeout', `It did not answer within ${limitMs} ms.`);
  return withTimeLimit(inquiry.signal, limitMs, lateness, async (signal) => {
    if (provider.name === 'searxng') return askSearxng(inquiry, url, query, signal);
    const tabs = await inquiry.tabs();
    return tabs.use(signal, limitMs, (turn) => askRendered(turn, inquiry, url, query, limit));
  });
}

/** Throws what is no fault of the provider's, and would meet the next one too. */
function asNoAnswer(error: unknown): NoAnswer {
  if (error instanceof NoAnswer) return error;
  if (isLaunchFailure(error) || hasCode(error, 'limit_reached', 'session_gone')) throw error;
  return new NoAnswer(hasCode(error, 'timeout') ? 'timeout' : 'error', shorten(messageOf(error), 400));
}

function resultsOf(hits: Hit[], provider: ProviderName): SearchResult[] {
  const oneLine = (text: string, limit: number): string => shorten(text.replace(/\s+/g, ' ').trim(), limit);
  const results = new Map<string, SearchResult>();
  for (const { title, url, snippet } of hits) {
    if (results.has(pageKey(url))) continue;
    results.set(pageKey(url), {
      rank: results.size + 1,
      title: oneLine(title, MAX_TITLE_LENGTH),
      url: withoutTracking(new URL(url)).href,
      snippet: oneLine(snippet, MAX_SNIPPET_LENGTH),
      provider,
    });
  }
  return [...results.values()];
}
