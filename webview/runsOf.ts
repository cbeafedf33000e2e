/** Gathers neighbours that have the same key. */
export function runsOf<Item, Key>(items: Item[], keyOf: (item: Item) => Key): { key: Key; members: Item[] }[] {
  const runs: { key: Key; members: Item[] }[] = [];
  for (const item of items) {
    const key = keyOf(item);
    const last = runs.at(-1);
    if (last && last.key === key) last.members.push(item);
    else runs.push({ key, members: [item] });
  }
  return runs;
}
