const STORAGE_KEY = 'tiller.token.v1';

/** Moves the token out of the address, into storage that lasts as long as this tab, and returns it. */
export function takeToken(): string | undefined {
  // A plus sign in a token is itself, not a space.
  const given = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token');
  if (given) {
    sessionStorage.setItem(STORAGE_KEY, given);
    history.replaceState(null, '', location.pathname);
  }
  return sessionStorage.getItem(STORAGE_KEY) ?? undefined;
}
