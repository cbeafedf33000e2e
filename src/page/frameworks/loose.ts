/** A framework's private objects have no types, and any part of them may be missing. */
export function at(holder: unknown, ...path: PropertyKey[]): unknown {
  let value = holder;
  for (const key of path) {
    if (!isObject(value)) return undefined;
    value = Reflect.get(value, key);
  }
  return value;
}

export function isObject(value: unknown): value is object {
  return (typeof value === 'object' && value !== null) || typeof value === 'function';
}

export function textAt(holder: unknown, ...path: PropertyKey[]): string | undefined {
  const value = at(holder, ...path);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function numberAt(holder: unknown, ...path: PropertyKey[]): number | undefined {
  const value = at(holder, ...path);
  return typeof value === 'number' ? value : undefined;
}

export function entriesOf(holder: unknown): [string, unknown][] {
  return isObject(holder) ? Object.entries(holder) : [];
}

/** The first own property whose name, or whose symbol's description, fits. */
export function ownLike(holder: object, pattern: RegExp): unknown {
  const nameOf = (key: string | symbol): string => (typeof key === 'symbol' ? (key.description ?? '') : key);
  const key = Reflect.ownKeys(holder).find((each) => pattern.test(nameOf(each)));
  return key === undefined ? undefined : at(holder, key);
}

/** The start, and all that follows from it, up to a limit that ends a loop. */
export function chain(start: unknown, next: (link: object) => unknown, limit: number): object[] {
  const links: object[] = [];
  for (let link = start; isObject(link) && links.length < limit; link = next(link)) links.push(link);
  return links;
}
