import type { SourcePlace } from '../protocol/sourcePlace';
import { rulesOf, stylesIn, type Rule } from './cssRules';
import { linesOf, type Spot } from './lines';
import { placeIn, quoteIfKnown, type Search } from './placeInFile';
import { isBuildOutput, segmentsOf } from './sourceNames';
import type { WorkspaceFile } from './workspace';

const STYLE_FILE = /(?<!\.min)\.(css|scss|less|p(ost)?css|vue|svelte|astro|html?)$/i;
const MARKUP_FILE = /\.(vue|svelte|astro|html?)$/i;
const MAX_FILES = 2000;
const FILES_AT_ONCE = 32;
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
  const paths = (await workspace.matching(STYLE_FILE)).slice(0, MAX_FILES);
  for (let next = 0; next < paths.length; next += FILES_AT_ONCE) {
    for (const file of await Promise.all(paths.slice(next, next + FILES_AT_ONCE).map((path) => workspace.read(path)))) {
      if (!file || (isBuildOutput(file.name) && file.text.trim() === sheet.trim())) continue;
      const rules = rulesOf(MARKUP_FILE.test(file.name) ? stylesIn(file.text) : file.text);
      // Between equal rules, the file that is named, or that has most in common with the sheet.
      const shared = rules.filter((each) => each.selectors.some((selector) => selectors.has(selector))).length;
      const bonus = (ownPath?.endsWith(file.name) ? 0.2 : 0) + (0.05 * shared) / Math.max(1, rules.length);
      const penalty = isBuildOutput(file.name) ? 0.4 : 0;
      for (const written of rules) {
        const fit = fitOf(written, rule, declaration?.property);
        if (fit >= MIN_FIT) candidates.push({ file, rule: written, fit: fit + bonus - penalty });
      }
    }
  }
  const [best, second] = candidates.sort((a, b) => b.fit - a.fit);
  if (!best) return undefined;
  const written = best.rule.declarations.findLast(({ property }) => property === declaration?.property);
  const found = spotOf(best.file.text, (written ?? best.rule).offset);
  const code = quoteIfKnown(
    linesOf(best.file.text)[found.line] ?? '',
    found.column,
    sheet.replaceAll('_', ' ') + sheet,
  );
  return { ...placeIn(best.file, found), code, doubt: second?.fit === best.fit ? 'twin' : undefined };
}

function fitOf(written: Rule, served: Rule, wantedProperty: string | undefined): number {
  if (!written.selectors.some((selector) => served.selectors.includes(selector))) return 0;
  if (wantedProperty && !written.declarations.some(({ property }) => property === wantedProperty)) return 0;
  // A value may be spelt anew, or come from a variable. A minifier may join rules, so the written one sets the measure.
  const points = written.declarations.map(({ property, value }): number => {
    const alike = served.declarations.filter((other) => other.property === property);
    if (alike.length === 0) return 0;
    return alike.some((other) => other.value === value) ? 1 : 0.7;
  });
  const total = points.reduce((sum, point) => sum + point, 0);
  const share = (0.9 * total) / Math.max(1, points.length) + (0.1 * total) / Math.max(1, served.declarations.length);
  return written.conditions === served.conditions ? share : share * 0.65;
}

function offsetOf(text: string, { line, column }: Spot): number {
  return text.split('\n', line).reduce((offset, { length }) => offset + length + 1, column);
}

function spotOf(text: string, offset: number): Spot {
  const before = linesOf(text.slice(0, offset));
  return { line: before.length - 1, column: before.at(-1)?.length ?? 0 };
}
