import { TillerError } from '../../protocol/errors';
import { SEARCH_PROVIDERS, type Options, type ProviderName } from '../../protocol/options';

export interface Provider {
  name: ProviderName;
  /** Its page of results, without the query. */
  address: string;
}

/** They are asked to speak English, since that is how "no results" is recognised. */
const ADDRESSES = {
  bing: 'https://www.bing.com/search?setlang=en',
  duckduckgo: 'https://html.duckduckgo.com/html/',
  google: 'https://www.google.com/search?hl=en',
};

/** The providers to ask, in order. */
export function providersOf({ searchProviders, searxngUrl }: Options, only?: ProviderName): Provider[] {
  const providers = searchProviders.flatMap((entry): Provider[] => {
    const [given, ...address] = entry.split('=');
    const name = SEARCH_PROVIDERS.find((known) => known === given);
    if (name === undefined || (only !== undefined && name !== only)) return [];
    if (name !== 'searxng') return [{ name, address: address.join('=') || ADDRESSES[name] }];
    return searxngUrl === undefined ? [] : [{ name, address: searxngAddress(searxngUrl) }];
  });
  if (providers.length > 0) return providers;
  const cause = only ? `The search provider ${only} is not set up.` : 'No search provider is set up.';
  throw new TillerError('invalid_config', `${cause} List it in searchProviders; searxng also needs searxngUrl.`);
}

function searxngAddress(instance: string): string {
  const url = new URL(instance);
  url.pathname = url.pathname.replace(/(\/search)?\/*$/, '/search');
  return url.href;
}

export function queryUrl({ address }: Provider, query: string): URL {
  const url = new URL(address);
  url.searchParams.set('q', query);
  return url;
}
