import {
  decodedMappings,
  FlattenMap,
  GREATEST_LOWER_BOUND,
  LEAST_UPPER_BOUND,
  originalPositionFor,
  traceSegment,
  type SectionedSourceMapInput,
  type TraceMap,
} from '@jridgewell/trace-mapping';
import { linesOf, type Spot } from './lines';

/** How many lines around a position have to agree with a map that lacks its sources' text. */
const LINES_CHECKED = 8;
const WORD_AT_START = /^[\p{L}_$][\p{L}\p{N}_$]*/u;
const MAX_WORD_LENGTH = 200;
/** An index map is flattened into one row for each line up to its last section. */
const MAX_SECTION_LINE = 2_000_000;

export interface Original extends Spot {
  source: string;
  content: string | undefined;
  isIgnored: boolean;
}

/** A word that a map says stands at a spot in a source. */
export interface Landmark extends Spot {
  word: string;
}

export class SourceMap {
  readonly size: number;
  readonly #map: TraceMap;

  private constructor(map: TraceMap, size: number) {
    this.#map = map;
    this.size = size;
  }

  /** Undefined for anything that is no source map. `url` is what its sources are relative to. */
  static parse(text: string, url: string): SourceMap | undefined {
    try {
      // A map may start with a line that keeps it from being run as a script.
      const json: unknown = JSON.parse(text.replace(/^\ufeff?(\)\]\}'.*)?/, ''));
      if (lastSectionLine(json) > MAX_SECTION_LINE) return undefined;
      const map = new FlattenMap(json as SectionedSourceMapInput, url);
      decodedMappings(map);
      return new SourceMap(map, text.length);
    } catch {
      return undefined;
    }
  }

  originalAt({ line, column }: Spot): Original | undefined {
    if (line < 0 || column < 0) return undefined;
    try {
      // A segment without a source marks the bundler's own code, which is no part of the file that follows it.
      const bias = traceSegment(this.#map, line, column) ? GREATEST_LOWER_BOUND : LEAST_UPPER_BOUND;
      const found = originalPositionFor(this.#map, { line: line + 1, column, bias });
      if (typeof found.source !== 'string' || found.line < 1) return undefined;
      const index = this.#map.resolvedSources.indexOf(found.source);
      const content: unknown = this.#map.sourcesContent?.[index];
      return {
        source: found.source,
        line: found.line - 1,
        column: Math.max(0, found.column),
        content: typeof content === 'string' ? content : undefined,
        isIgnored: this.#map.ignoreList?.includes(index) ?? false,
      };
    } catch {
      // A map is the page's, and any field may be of any type.
      return undefined;
    }
  }

  /** The words that should stand near an original position, going by the map's names and the generated text. */
  landmarksNear(original: Original, generated: string): Landmark[] {
    const sourceIndex = this.#map.resolvedSources.indexOf(original.source);
    const generatedLines = linesOf(generated);
    return decodedMappings(this.#map).flatMap((segments, generatedLine) =>
      segments.flatMap(([generatedColumn, source, line = 0, column = 0, name]) => {
        if (source !== sourceIndex || Math.abs(line - original.line) > LINES_CHECKED) return [];
        const word =
          name === undefined ? wordAt(generatedLines[generatedLine], generatedColumn) : this.#map.names[name];
        return typeof word === 'string' ? { line, column, word } : [];
      }),
    );
  }
}

export function wordAt(line: string | undefined, column: number): string | undefined {
  return WORD_AT_START.exec(line?.slice(column, column + MAX_WORD_LENGTH) ?? '')?.[0];
}

function lastSectionLine(json: unknown): number {
  const { sections = [] } = json as { sections?: { offset: { line: unknown }; map: unknown }[] };
  return sections.reduce((last, { offset, map }) => Math.max(last, Number(offset.line) + lastSectionLine(map)), 0);
}
