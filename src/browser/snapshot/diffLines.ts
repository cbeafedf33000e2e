import { diffArrays } from 'diff';
import { shorten } from '../../protocol/shorten';

/** Past this many edits a new snapshot reads better than a diff, and the search for one grows slow. */
const MAX_EDITS = 600;
const MAX_REMOVED_SHOWN = 12;
const MAX_REMOVED_LENGTH = 100;
const REFS = /[[(]e\d+[\])]/g;

/**
 * The changed lines: `+` is new, `-` is gone, and `~` holds the same controls as before in a new state.
 * A line that moved follows the unchanged line that it now stands after. Undefined means too much has changed.
 */
export function diffLines(before: readonly string[], after: readonly string[]): string[] | undefined {
  const changes = diffArrays([...before], [...after], { maxEditLength: MAX_EDITS });
  if (!changes) return undefined;
  const refsOf = (line: string): string => line.match(REFS)?.join('') ?? '';
  const removed = changes.flatMap((change) => (change.removed ? change.value : []));
  const added = changes.flatMap((change) => (change.added ? change.value : []));
  const removedRefs = new Set(removed.map(refsOf));
  const addedRefs = new Set(added.map(refsOf));
  const removedTexts = new Set(removed);

  const lines: string[] = [];
  let removedCount = 0;
  let lastUnchanged: string | undefined;
  for (const change of changes) {
    if (change.added) {
      const hasMoved = change.value.some((line) => removedTexts.has(line));
      if (hasMoved) lines.push(`  ${shorten(lastUnchanged ?? '(top of the page)', MAX_REMOVED_LENGTH)}`);
      for (const line of change.value) {
        const isUpdate = refsOf(line) !== '' && removedRefs.has(refsOf(line)) && !removedTexts.has(line);
        lines.push(`${isUpdate ? '~' : '+'} ${line}`);
      }
    } else if (change.removed) {
      for (const line of change.value) {
        const livesOn = refsOf(line) !== '' && addedRefs.has(refsOf(line));
        if (livesOn) continue;
        if (++removedCount <= MAX_REMOVED_SHOWN) lines.push(`- ${shorten(line, MAX_REMOVED_LENGTH)}`);
      }
    } else {
      lastUnchanged = change.value.at(-1);
    }
  }
  if (removedCount > MAX_REMOVED_SHOWN) lines.push(`- (and ${removedCount - MAX_REMOVED_SHOWN} more lines)`);
  return lines;
}
