import type { Tab } from '../browser/tab';
import type { SourcePlace } from '../protocol/sourcePlace';
import { appPlaces, keyOfTrail, type Trail } from './faults';

const MAX_TRAILS = 50;
/** The logs matter most when a page is stuck, so a list does not wait long. */
const LIST_MS = 1500;

/** The innermost line of the app for each entry of a list that has one. The newest are traced first, up to a limit. */
export async function firstPlaces<Entry>(
  tab: Tab,
  entries: readonly Entry[],
  trailOf: (entry: Entry) => Trail,
): Promise<Map<Entry, SourcePlace>> {
  const traced = new Map<string, Promise<SourcePlace[]>>();
  const found = new Map<Entry, SourcePlace>();
  const trace = async (entry: Entry): Promise<void> => {
    const trail = trailOf(entry);
    const key = keyOfTrail(tab, trail);
    if (!traced.has(key) && traced.size < MAX_TRAILS) traced.set(key, appPlaces(tab, trail, LIST_MS));
    const [place] = (await traced.get(key)) ?? [];
    if (place) found.set(entry, place);
  };
  await Promise.all(entries.toReversed().map(trace));
  return found;
}
