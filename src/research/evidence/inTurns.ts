/** The first of each list, then the second of each, and so on: every query gets its share. */
export function inTurns<Item>(lists: Item[][]): Item[] {
  const rounds = Math.max(0, ...lists.map(({ length }) => length));
  return Array.from({ length: rounds }, (_, round) => lists.flatMap((list) => list.slice(round, round + 1))).flat();
}
