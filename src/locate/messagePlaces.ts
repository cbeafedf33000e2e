import type { ConsoleEntry } from '../browser/consoleLog';
import type { Tab } from '../browser/tab';
import { isOwnPlace, type SourcePlace } from '../protocol/sourcePlace';
import { parseErrorStack } from './errorStack';
import { placesOfStack } from './scriptPlaces';

export interface MessagePlaces {
  places: SourcePlace[];
  /** Where its error was made, if that leads to a source and `places` does not tell it already. */
  errorPlaces: SourcePlace[] | undefined;
}

export async function placesOfMessage(
  tab: Tab,
  { source, stack, errorStack = '', at }: ConsoleEntry,
): Promise<MessagePlaces> {
  const [places, made] = await Promise.all([
    placesOfStack(tab, stack, { at }),
    placesOfStack(tab, parseErrorStack(errorStack), { at }),
  ]);
  const leadsToSource = (frames: SourcePlace[]): boolean => frames.some((place) => isOwnPlace(place) || place.code);
  const isKnown = source === 'exception' && leadsToSource(places);
  return { places, errorPlaces: leadsToSource(made) && !isKnown ? made : undefined };
}
