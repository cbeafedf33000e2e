import { describeFailure, type ProviderFailure } from '../../research/search/outcome';

interface Searched {
  query: string;
  provider?: string | undefined;
  resultCount: number;
  failures: ProviderFailure[];
}

/** What went wrong in some searches. Each provider is named once, with its first failure. */
export function describeSearches(searches: Searched[]): string[] {
  const failures = searches.flatMap((search) => search.failures);
  const firsts = failures.filter(
    (failure) => failure === failures.find(({ provider }) => provider === failure.provider),
  );
  const fruitless = searches
    .filter(({ resultCount }) => resultCount === 0)
    .map(({ query, provider }) => {
      const outcome = provider === undefined ? 'No search provider answered' : `${provider} has no results`;
      return `${outcome} for ${JSON.stringify(query)}.`;
    });
  return [...firsts.map((failure) => `Passed over ${describeFailure(failure)}`), ...fruitless];
}
