import type { SourcePlace } from '../protocol/sourcePlace';
import { rulesOf, type Declaration, type Rule } from './cssRules';
import { linesOf, spotOf, type Spot } from './lines';
import { placeIn, quoteIfKnown, type Search } from './placeInFile';
import { isBuildOutput, segmentsOf } from './sourceNames';
import { styleFilesOf } from './styleFiles';
import type { WorkspaceFile } from './workspace';

const MIN_FIT = 0.5;

interface Candidate {
  file: WorkspaceFile;
  rule: Rule;
  fit: number;
}

/**
 * Finds a rule by what it says, for a sheet with no map: Vite makes none for CSS, in a build or by default in its dev
 * server. A rule fits if it has the selector and most of the declarations. `name` is the sheet's file, if it is known.
 */
export async function findRule(
  { workspace }: Search,
  sheet: string,
  spot: Spot,
  name?: string,
): Promise<SourcePlace | undefined> {
  const offset = offsetOf(sheet, spot);
  const served = rulesOf(sheet);
  const rule = served.findLast((candidate) => candidate.offset <= offset && offset <= candidate.end);
  if (!rule) return undefined;
  const declaration = rule.declarations.find((candidate) => candidate.offset <= offset && offset <= candidate.end);
  const ownPath = name && segmentsOf(name).join('/');
  const selectors = new Set(served.flatMap((each) => each.selectors));

  const candidates: Candidate[] = [];
  for (const { file, rules } of await styleFilesOf(workspace)) {
    if (isBuildOutput(file.name) && file.text.trim() === sheet.trim()) continue;
    // Between equal rules, the file that is named, or that has most in common with the sheet.
    const shared = rules.filter((each) => each.selectors.some((selector) => selectors.has(selector))).length;
    const bonus = (ownPath?.endsWith(file.name) ? 0.2 : 0) + (0.05 * shared) / Math.max(1, rules.length);
    const penalty = isBuildOutput(file.name) ? 0.4 : 0;
    // Of equal rules in one file, the last is the one that wins.
    for (const written of rules.toReversed()) {
      const fit = fitOf(written, rule, declaration);
      if (fit >= MIN_FIT) candidates.push({ file, rule: written, fit: fit + bonus - penalty });
    }
  }
  const [best, second] = candidates.sort((a, b) => b.fit - a.fit);
  if (!best) return undefined;
  const written = declaration && counterpartIn(best.rule, declaration);
  const found = spotOf(best.file.text, (written ?? best.rule).offset);
  const code = quoteIfKnown(
    linesOf(best.file.text)[found.line] ?? '',
    found.column,
    sheet.replaceAll('_', ' ') + sheet,
  );
  return {
    ...placeIn(best.file, found),
    code,
    doubt: second?.fit === best.fit && second.file !== best.file ? 'unsure' : 'searched',
  };
}

function fitOf(written: Rule, served: Rule, wanted: Declaration | undefined): number {
  if (!written.selectors.some((selector) => served.selectors.includes(selector))) return 0;
  const counterpart = wanted && counterpartIn(written, wanted);
  if (wanted && !counterpart) return 0;
  // A value may be spelt anew, or come from a variable. A minifier may join rules, so the written one sets the measure.
  const points = written.declarations.map((declaration): number => {
    const other = counterpartIn(served, declaration);
    if (!other) return 0;
    return other.value === declaration.value ? 1 : 0.7;
  });
  const total = points.reduce((sum, point) => sum + point, 0);
  const share = (0.9 * total) / Math.max(1, points.length) + (0.1 * total) / Math.max(1, served.declarations.length);
  // It may also split a rule, and then the very declaration says more than its company.
  const isVerbatim = wanted !== undefined && counterpart?.value === wanted.value;
  const fit = isVerbatim ? 0.8 + 0.3 * share : share;
  return written.conditions === served.conditions ? fit : fit * 0.65;
}

/** A minifier folds longhands into their shorthand, and unfolds new shorthands for old browsers. */
function counterpartIn({ declarations }: Rule, { property, value }: Declaration): Declaration | undefined {
  const isPart = (part: string, whole: string): boolean =>
    part.startsWith(`${whole}-`) || (whole === 'inset' && /^(top|right|bottom|left)$/.test(part));
  const namesakes = declarations.filter((other) => other.property === property);
  return (
    namesakes.findLast((other) => other.value === value) ??
    namesakes.at(-1) ??
    declarations.find((other) => isPart(other.property, property) || isPart(property, other.property))
  );
}

function offsetOf(text: string, { line, column }: Spot): number {
  return text.split('\n', line).reduce((offset, { length }) => offset + length + 1, column);
}
