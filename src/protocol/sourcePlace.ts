/** Why a place may not be what it seems. */
export type PlaceDoubt = 'moved' | 'changed' | 'twin' | 'rebuilt' | 'searched' | 'unsure';

/** Where something in a page was written. Lines and columns count from 1, as editors do. */
export interface SourcePlace {
  /** Relative to its root, led by the root's name if there are several. Without `path`: as the page names it. */
  file: string;
  line: number;
  column: number;
  /** Absolute. Set only for a file of the workspace, which an editor can open. */
  path?: string | undefined;
  /** That line, trimmed, or the part around the column if it is long. It is text from the page. */
  code?: string | undefined;
  /** The function, in a stack. */
  name?: string | undefined;
  /** Not the app's own code: a dependency, or what a bundler or dev server adds. */
  isLibrary?: boolean | undefined;
  doubt?: PlaceDoubt | undefined;
}

export const DOUBTS: Record<PlaceDoubt, string> = {
  moved: 'the page runs an older version of this file',
  changed: 'near here: the file differs from what the page runs',
  twin: 'or an identical file elsewhere in the workspace',
  rebuilt: 'not mapped: rebuilt since the page loaded, so reload',
  searched: 'by search',
  unsure: 'by search, and another place fits as well',
};

/** `src/Cart.jsx:12:5` */
export function formatPosition({ file, line, column }: SourcePlace): string {
  return `${file}:${line}:${column}`;
}

/** `src/Cart.jsx:12:5 | total += item.price;`. It quotes the page, so it belongs inside the untrusted mark. */
export function formatPlace(place: SourcePlace): string {
  const isElsewhere = place.path === undefined && place.code !== undefined && !place.isLibrary;
  const remark = place.doubt ? DOUBTS[place.doubt] : isElsewhere && 'not in the workspace';
  return `${formatPosition(place)}${remark ? ` (${remark})` : ''}${place.code ? ` | ${place.code}` : ''}`;
}

/** In the workspace, and no library's. */
export function isOwnPlace(place: SourcePlace | undefined): place is SourcePlace & { path: string } {
  return place?.path !== undefined && !place.isLibrary;
}
