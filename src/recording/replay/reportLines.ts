import type { Difference, ReplayReport } from './replayer';

const MAX_LINES = 30;

/** Tiller's own words, with no text from the page. */
export function verdictOf({ steps, played, differences: [first] }: ReplayReport): string {
  if (!first) return steps === 1 ? 'The step went as recorded.' : `All ${steps} steps went as recorded.`;
  const extent = played === steps ? `All ${steps} steps were done.` : `It stopped after ${played} of ${steps} steps.`;
  return `Step ${first.step} is the first that differs. ${extent}`;
}

/** Each step that differs, and under it how. */
export function differenceLines(differences: Difference[]): string[] {
  const lines = differences.slice(0, MAX_LINES).flatMap(({ step, what, text }, index) => {
    const isSameStep = differences[index - 1]?.step === step && differences[index - 1]?.what === what;
    return [...(isSameStep ? [] : [`Step ${step}: ${what}`]), `  ${text}`];
  });
  return differences.length > MAX_LINES ? [...lines, `and ${differences.length - MAX_LINES} more`] : lines;
}
