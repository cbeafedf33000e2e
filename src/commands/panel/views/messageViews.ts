import type { ConsoleEntry } from '../../../browser/consoleLog';
import type { Stack } from '../../../browser/inspect/stack';
import type { Tab } from '../../../browser/tab';
import { placesOfMessage } from '../../../locate/messagePlaces';
import { shorten } from '../../../protocol/shorten';
import { formatPosition, type SourcePlace } from '../../../protocol/sourcePlace';
import type { MessageDetails, MessageRow, StackLine } from '../../../protocol/uiViews';

const MAX_ROW_TEXT = 500;

export function messageRow({ id, level, text, at, stack, url }: ConsoleEntry): MessageRow {
  const frame = stack.find((candidate) => candidate.url);
  const position = url && url !== frame?.url ? url : frame && positionOf(frame);
  return { id, level, text: shorten(text, MAX_ROW_TEXT), at, position: position && shorten(position, MAX_ROW_TEXT) };
}

export async function messageDetails(tab: Tab, entry: ConsoleEntry): Promise<MessageDetails> {
  const { source, text, url } = entry;
  const { places, errorPlaces } = await placesOfMessage(tab, entry);
  const errorStack = source === 'exception' ? undefined : entry.errorStack;
  return {
    source,
    text,
    url,
    stack: stackView(places),
    errorStack,
    errorFrames: errorPlaces && stackView(errorPlaces),
  };
}

export function stackView(places: SourcePlace[]): StackLine[] {
  return places.map((place) => ({ name: place.name ?? '(anonymous)', position: formatPosition(place), place }));
}

function positionOf({ url, lineNumber, columnNumber }: Stack[number]): string {
  return `${url || '<anonymous>'}:${lineNumber + 1}:${columnNumber + 1}`;
}
