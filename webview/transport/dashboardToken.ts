const STORAGE_KEY = 'tiller.token.v1';

/** Moves the token out of the address, into storage that lasts as long as this tab, and returns it. */
export function takeToken(): string | undefined {
  const given = tokenInAddress(location.hash);
  if (given) {
    sessionStorage.setItem(STORAGE_KEY, given);
    history.replaceState(null, '', location.pathname);
  }
  return sessionStorage.getItem(STORAGE_KEY) ?? undefined;
}

/** Takes a token that a person entered, alone or in the whole address. */
export function keepToken(entered: string): void {
  const text = entered.trim();
  sessionStorage.setItem(STORAGE_KEY, tokenInAddress(text) ?? text);
}

function tokenInAddress(address: string): string | undefined {
  const [, fragment = ''] = address.split('#');
  // A plus sign in a token is itself, not a space.
  return new URLSearchParams(fragment.replaceAll('+', '%2B')).get('token') ?? undefined;
}
