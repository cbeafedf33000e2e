import { isControl, type Line } from './renderLine';

/** Lines `start` up to `end` are `count` repeats of one pattern of lines. */
export interface Run {
  start: number;
  end: number;
  count: number;
}

const MIN_REPEATS = 12;
const MAX_LINES_PER_ROW = 8;
/** Paragraphs look alike too, but they are prose and no list. */
const MIN_PROSE_LENGTH = 200;

/** Finds the long runs of like rows: table rows, list items, or cards of a few lines each. */
export function findLikeRows(lines: readonly Line[]): Run[] {
  const shapes = lines.map(shapeOf);
  const runs: Run[] = [];
  let start = 0;
  while (start < shapes.length) {
    const run = longestRunAt(shapes, start);
    if (run) runs.push(run);
    start = run ? run.end : start + 1;
  }
  return runs;
}

function longestRunAt(shapes: string[], start: number): Run | undefined {
  for (let period = 1; period <= MAX_LINES_PER_ROW; period++) {
    let end = start + period;
    while (end < shapes.length && shapes[end] === shapes[end - period]) end++;
    const count = Math.floor((end - start) / period);
    if (count >= MIN_REPEATS) return { start, end: start + count * period, count };
  }
  return undefined;
}

/** What is left of a line without its words. A row whose state differs from its neighbours' is not like them. */
function shapeOf({ source, text }: Line, index: number): string {
  const { kind = '', level = 0, parts } = source;
  if (kind === 'code' || (kind !== 'row' && text.length > MIN_PROSE_LENGTH)) return `unique ${index}`;
  const controls = parts.filter(isControl).map(({ role, states = [] }) => [role, ...states].join(' '));
  const cells = kind === 'row' ? text.split(' | ').length : 0;
  return `${kind} ${level} ${cells} ${controls.join(',')}`;
}
