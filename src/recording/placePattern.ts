/** The source of a pattern for the addresses that a place stands for: any query, and any part for each `*`. */
export function placePattern(place: string): string {
  const escape = (text: string): string => text.replace(/[\\^$.+?()[\]{}|/]/g, '\\$&').replaceAll('*', '[^/]+');
  const [path = '', route] = place.split('#');
  return route === undefined ? `${escape(path)}([?#]|$)` : `${escape(path)}(\\?.*)?#${escape(route)}(\\?|$)`;
}

export function isAtPlace(address: string, place: string): boolean {
  return new RegExp(`^${placePattern(place)}`).test(address);
}
