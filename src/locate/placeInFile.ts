import type { PlaceDoubt, SourcePlace } from '../protocol/sourcePlace';
import { findFile, type FoundFile } from './findFile';
import {
  comparableLines,
  excerpt,
  followLine,
  indentOf,
  likeness,
  linesOf,
  withoutPrelude,
  wordsOf,
  type Spot,
} from './lines';
import { wordAt, type Landmark } from './sourceMap';
import type { Workspace, WorkspaceFile } from './workspace';

const MIN_LANDMARKS = 3;

/** Where to look, and the files that the same site is known to come from. */
export interface Search {
  workspace: Workspace;
  neighbours: readonly string[];
}

export interface Text {
  /** What its file may be called, likeliest first. */
  names: string[];
  content: string;
  /** A server or a bundler has added to it, so a line that moved is no sign of an edit. */
  isDressed?: boolean;
}

/** The place in the workspace of a spot in a text that the page has. The line is quoted from the page's own copy. */
export async function placeByText(search: Search, text: Text, spot: Spot): Promise<SourcePlace | undefined> {
  // Most names lead to no file, and then the text need not be read.
  let served: string[] | undefined;
  const judge = (onDisk: string): number =>
    likeness((served ??= comparableLines(text.content)), comparableLines(onDisk));
  let file: FoundFile | undefined;
  for (const name of text.names) file ??= await findFile(search.workspace, name, judge, search.neighbours);
  const wholeLine = file && linesOf(text.content)[spot.line];
  if (!file || !served || wholeLine === undefined) return undefined;
  const servedLine = withoutPrelude(wholeLine);
  const servedColumn = spot.column - (wholeLine.length - servedLine.length);

  const { line, isSame } = followLine(served, comparableLines(file.text), spot.line);
  const lineNow = linesOf(file.text)[line] ?? '';
  const column = indentOf(lineNow) + (isSame ? Math.max(0, servedColumn - indentOf(servedLine)) : 0);
  let doubt: PlaceDoubt | undefined = file.hasTwin ? 'twin' : undefined;
  if (!isSame) doubt = 'changed';
  else if (line !== spot.line && !text.isDressed) doubt = 'moved';
  const spotNow = { line, column: Math.min(column, lineNow.length) };
  return { ...placeIn(file, spotNow), code: excerpt(servedLine, servedColumn), doubt };
}

/** The same for a map without its sources' text: a file is the source if the map's words stand where it says. */
export async function placeByLandmarks(
  { workspace, neighbours }: Search,
  original: Spot & { source: string },
  landmarks: Landmark[],
  generated: string,
): Promise<SourcePlace | undefined> {
  const judge = (text: string): number => {
    const lines = linesOf(text);
    const found = landmarks.filter(({ line, column, word }) => wordAt(lines[line], column) === word);
    const holdsHere = found.some(({ line }) => line === original.line);
    return holdsHere && found.length >= MIN_LANDMARKS ? found.length / landmarks.length : 0;
  };
  const file = await findFile(workspace, original.source, judge, neighbours);
  if (!file) return undefined;
  const known = [generated, ...landmarks.map(({ word }) => word)].join(' ');
  const code = quoteIfKnown(linesOf(file.text)[original.line] ?? '', original.column, known);
  return { ...placeIn(file, original), code, doubt: file.hasTwin ? 'twin' : undefined };
}

/** A line from the disk is quoted only if the page has every word of it. So no page can have a secret read out. */
export function quoteIfKnown(line: string, column: number, pageText: string): string | undefined {
  // A minifier swaps these for one another.
  const known = new Set([...wordsOf(pageText), 'const', 'let', 'var', 'if', 'else', 'return', 'true', 'false']);
  return wordsOf(line).every((word) => known.has(word)) ? excerpt(line, column) : undefined;
}

export function placeIn({ name, path }: WorkspaceFile, { line, column }: Spot): SourcePlace {
  return { file: name, path, line: line + 1, column: column + 1 };
}
