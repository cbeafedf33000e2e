import { formatPlace, type SourcePlace } from '../../protocol/sourcePlace';

const QUOTED_FRAMES = 4;
const FRAMES_OF_A_LIBRARY_STACK = 3;

/** A stack with each run of library frames folded into one line. `limit` counts the frames that are shown. */
export function stackLines(places: readonly SourcePlace[], limit = Infinity): string[] {
  const isAllLibrary = places.every(({ isLibrary }) => isLibrary);
  const lines: string[] = [];
  let [shown, folded] = [0, 0];
  const endFold = (): void => {
    if (folded > 0) lines.push(`  (${folded} library ${folded === 1 ? 'frame' : 'frames'})`);
    folded = 0;
  };
  for (const place of places) {
    if (shown >= limit) break;
    if (place.isLibrary && !(isAllLibrary && shown < FRAMES_OF_A_LIBRARY_STACK)) {
      folded++;
      continue;
    }
    endFold();
    const written = formatPlace(shown++ < QUOTED_FRAMES ? place : { ...place, code: undefined });
    lines.push(`  at ${place.name ? `${place.name} ` : ''}${written}`);
  }
  endFold();
  return lines;
}
