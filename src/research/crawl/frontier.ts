import type { Stop } from './plan';

/** After this many addresses of one shape, the others of that shape wait until nothing else does. */
const FAIR_SHARE = 10;
const MAX_WAITING = 10_000;

/** The same for addresses that differ only in their numbers and in the values of their query. */
export function shapeOf({ origin, pathname, searchParams }: URL): string {
  const names = [...new Set(searchParams.keys())].sort();
  return `${origin}${pathname.replace(/\d+/g, '0')}?${names.join('&')}`;
}

/** The addresses that wait, nearest to the start first. A family without end cannot crowd out the rest of a site. */
export class Frontier {
  #stops: Stop[] = [];
  #crowd: Stop[] = [];
  readonly #countOfShape = new Map<string, number>();

  get size(): number {
    return this.#stops.length + this.#crowd.length;
  }

  add(stop: Stop): void {
    if (this.size >= MAX_WAITING) return;
    const shape = shapeOf(stop.url);
    const count = (this.#countOfShape.get(shape) ?? 0) + 1;
    this.#countOfShape.set(shape, count);
    const queue = count > FAIR_SHARE ? this.#crowd : this.#stops;
    queue.splice(queue.findLastIndex(({ depth }) => depth <= stop.depth) + 1, 0, stop);
  }

  take(): Stop | undefined {
    return this.#stops.shift() ?? this.#crowd.shift();
  }

  drop(matches: (url: URL) => boolean): void {
    this.#stops = this.#stops.filter(({ url }) => !matches(url));
    this.#crowd = this.#crowd.filter(({ url }) => !matches(url));
  }
}
