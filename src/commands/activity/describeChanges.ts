import type { Turn } from '../../browser/turn';
import { HIDDEN } from '../../policy/withoutSecrets';

/** What a reply told its agent: the changed lines, or that they were too many to be worth listing. */
type ToldChanges = { diff: string } | 'most';

const MAX_LINES = 40;
const FIELD_VALUE = /(\[e\d+\] = )"(?:[^"\\]|\\.)*\\?("|$)/g;
const UNLISTED = /^- \(and (\d+) more lines\)$/;
const VERBS = { '+': 'added', '-': 'removed', '~': 'updated' };

const told = new WeakMap<Turn, ToldChanges>();

/** Lets the activity log use the comparison that a reply has made anyway. */
export function noteChanges(turn: Turn, diff: string | undefined): void {
  told.set(turn, diff === undefined ? 'most' : { diff });
}

export interface Changes {
  summary: string;
  lines: string[];
}

/** Undefined if the call did not compare the page with what it was. No field's value is in the lines. */
export function changesOf(turn: Turn): Changes | undefined {
  const changes = told.get(turn);
  if (changes === undefined) return undefined;
  if (changes === 'most') return { summary: 'Most of the page changed', lines: [] };
  const all = changes.diff.split('\n').filter(Boolean);
  const counts = Object.entries(VERBS).flatMap(([mark, verb]) => {
    const marked = all.filter((line) => line.startsWith(`${mark} `));
    const count = marked.reduce((sum, line) => sum + Number(UNLISTED.exec(line)?.[1] ?? 1), 0);
    return count > 0 ? [`${count} ${count === 1 ? 'line' : 'lines'} ${verb}`] : [];
  });
  const lines = all.slice(0, MAX_LINES).map((line) => line.replace(FIELD_VALUE, `$1${HIDDEN}`));
  if (all.length > MAX_LINES) lines.push(`and ${all.length - MAX_LINES} more lines`);
  return { summary: counts.join(', ') || 'Nothing on the page changed', lines };
}
