import type { Stack } from '../browser/inspect/stack';
import type { Tab } from '../browser/tab';
import type { SourcePlace } from '../protocol/sourcePlace';
import { within } from '../protocol/within';
import { Locator, placeAsServed, type ScriptContext } from './locator';
import { isLibraryName } from './sourceNames';

/** Loading goes on after this, so a later call finds it done. */
export const LOCATE_MS = 4000;
/** Shorter names are a minifier's. */
const MIN_NAME_LENGTH = 3;

/** Lines and columns count from 0. A call frame fits, and so does a function's or a listener's location. */
export interface ScriptPosition {
  url?: string | undefined;
  scriptId?: string | undefined;
  lineNumber: number;
  columnNumber?: number | undefined;
  functionName?: string | undefined;
}

export interface LocateOptions extends ScriptContext {
  limitMs?: number | undefined;
}

/**
 * Where a position in a script was written. It gives the best that it has in time: a file of the workspace, a source
 * that the map names, or the position as it is. `isOwnPlace` tells the first from the rest.
 */
export async function placeOfScript(
  tab: Tab,
  position: ScriptPosition,
  options: LocateOptions = {},
): Promise<SourcePlace> {
  const { url = '', scriptId, functionName = '' } = position;
  const spot = { line: position.lineNumber, column: position.columnNumber ?? 0 };
  const locator = Locator.of(tab);
  const locate = async (): Promise<SourcePlace | undefined> => {
    const script = await locator.script({ url, scriptId }, options);
    if (!script) return undefined;
    const place = await locator.place(script, spot);
    const isMinified = script.map !== undefined && functionName.length < MIN_NAME_LENGTH;
    return { ...place, name: functionName === '' || isMinified ? undefined : functionName };
  };
  const isWorthLoading = url ? !isLibraryName(url) : Boolean(scriptId);
  const place = isWorthLoading ? await within(options.limitMs ?? LOCATE_MS, locate()) : undefined;
  return place ?? unlocated(tab, position);
}

/** One place for each frame, in order. */
export async function placesOfStack(tab: Tab, stack: Stack, options: LocateOptions = {}): Promise<SourcePlace[]> {
  // A frame with no address is code that was evaluated, which has no file.
  const locate = async (frame: ScriptPosition): Promise<SourcePlace> =>
    frame.url ? placeOfScript(tab, frame, options) : unlocated(tab, frame);
  const places = await Promise.all(stack.map(locate));
  // The other frames may have shown which of two identical files it is.
  const settle = async (frame: ScriptPosition, index: number): Promise<SourcePlace> => {
    const place = places[index];
    return place && place.doubt !== 'twin' ? place : locate(frame);
  };
  return Promise.all(stack.map(settle));
}

function unlocated(tab: Tab, { url = '', lineNumber, columnNumber = 0, functionName }: ScriptPosition): SourcePlace {
  const place = placeAsServed(tab, url, { line: lineNumber, column: columnNumber });
  return functionName ? { ...place, name: functionName } : place;
}
