import type { ConsoleEntry } from '../browser/consoleLog';
import { isDevelopmentUrl } from '../browser/inspect/isDevelopmentUrl';
import type { Stack } from '../browser/inspect/stack';
import type { RequestEntry } from '../browser/networkLog';
import type { Tab } from '../browser/tab';
import type { SourcePlace } from '../protocol/sourcePlace';
import { parseErrorStack } from './errorStack';
import { LOCATE_MS, placesOfStack } from './scriptPlaces';

/** What a script asks for. A missing image or font has no line of code worth the time. */
const SCRIPTED_TYPES = new Set(['Fetch', 'XHR', 'EventSource', 'WebSocket', 'Script']);

/** The stacks that may lead to a message or a request, the most telling first, and when they were taken. */
export interface Trail {
  stacks: Stack[];
  at: number;
}

export function trailOfMessage({ source, stack, errorStack, at }: ConsoleEntry): Trail {
  const made = errorStack === undefined ? [] : parseErrorStack(errorStack);
  // Where an error was made says more than where it was caught and logged.
  return { stacks: source === 'exception' ? [stack, made] : [made, stack], at };
}

export function trailOfRequest({ type, initiator, startedAt }: RequestEntry): Trail {
  return { stacks: SCRIPTED_TYPES.has(type) && initiator.type === 'script' ? [initiator.stack] : [], at: startedAt };
}

/** Equal for trails that lead to the same places. */
export function keyOfTrail(tab: Tab, { stacks, at }: Trail): string {
  const frames = stacks
    .flat()
    .map((frame) => `${frame.scriptId || frame.url} ${frame.lineNumber} ${frame.columnNumber}`);
  return [
    at < tab.load.committedAt ? `before ${stacks.flat()[0]?.url ?? ''}` : tab.load.documentCount,
    ...frames,
  ].join();
}

/**
 * The app's own lines on a trail, innermost first. Only an app under development is followed, so the scripts of other
 * sites cost nothing.
 */
export async function appPlaces(tab: Tab, { stacks, at }: Trail, limitMs = LOCATE_MS): Promise<SourcePlace[]> {
  const deadline = Date.now() + limitMs;
  // A bundler's own scheme, such as webpack://, belongs to the page that runs it.
  const isFollowed = (url: string): boolean =>
    url !== '' && isDevelopmentUrl(tab.session, /^https?:/.test(url) ? url : tab.url);
  for (const stack of stacks) {
    const frames = stack.filter(({ url }) => isFollowed(url));
    const places = (await placesOfStack(tab, frames, { at, limitMs: deadline - Date.now() })).filter(isInApp);
    if (places.length > 0) return places.filter((place, index) => !isOnSameLine(place, places[index - 1]));
  }
  return [];
}

function isInApp({ isLibrary, path, code, doubt }: SourcePlace): boolean {
  return !isLibrary && (path ?? code ?? doubt) !== undefined;
}

function isOnSameLine(place: SourcePlace, other: SourcePlace | undefined): boolean {
  return place.file === other?.file && place.line === other.line;
}
