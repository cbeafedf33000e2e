import type { Cascade, Contest } from '../../../locate/element/cascade';
import { readStyles } from '../../../locate/element/elementStyles';
import type { Inspection, Subject } from '../../../locate/element/inspection';
import type { Declaration } from '../../../locate/element/matchedRules';
import { TillerError } from '../../../protocol/errors';
import { shorten } from '../../../protocol/shorten';
import { indented, type Report } from './report';
import { MAX_VALUE_LENGTH, ruleLine, showDeclarations, type ShownRule } from './ruleText';
import { animationLines, usedVariables } from './stylesReport';

const MAX_OVERRIDDEN = 4;
const MAX_PROPERTIES = 12;

interface Group {
  names: string[];
  contest: Contest | undefined;
}

/** For one property: its value, the declaration that wins, and those that lose to it. */
export async function propertyReport(inspection: Inspection, subject: Subject, find: string): Promise<Report> {
  const asked = find.trim().startsWith('--') ? find.trim() : find.trim().toLowerCase();
  const styles = await readStyles(inspection, subject, [asked]);
  const exact = styles.longhandsOf(asked);
  const longhands = exact.length > 0 ? exact : [...styles.cascade.keys()].filter((name) => name.includes(asked));
  if (longhands.length === 0) {
    const cause = `${JSON.stringify(shorten(find, 60))} is no CSS property, and no part of one that is set here.`;
    throw new TillerError('invalid_input', `${cause} Pass a name such as margin or z-index as find.`);
  }
  const [computed, ancestors] = await Promise.all([
    inspection.call(subject.document, 'computed', subject.handle, null, [asked, ...longhands]),
    inspection.call(subject.document, 'ancestors', subject.handle),
  ]);
  const groups = groupByContest(longhands, styles.cascade).slice(0, MAX_PROPERTIES);
  const explain = async ({ names, contest }: Group): Promise<Explained> => {
    const shownNames = names.length === exact.length && computed[asked] ? [asked] : names;
    const values = shownNames.map((name) => `${name}: ${shorten(computed[name] ?? '', MAX_VALUE_LENGTH)}`);
    // That a page's rule beats the browser's goes without saying.
    const telling = contest?.ranked.filter(({ rule }, index) => index === 0 || rule.kind !== 'browser');
    const ranked = telling?.slice(0, MAX_OVERRIDDEN + 1) ?? [];
    const show = (declaration: Declaration): Promise<ShownRule[]> => showDeclarations(styles, [declaration]);
    const [winner, ...overridden] = (await Promise.all(ranked.map(show))).flat();
    const withVariables = new Map(
      [...styles.cascade].filter(([name]) => names.includes(name) || name.startsWith('--')),
    );
    const variables = [...usedVariables([withVariables])].flatMap((name) => styles.cascade.get(name)?.ranked[0] ?? []);
    const uses = await showDeclarations(styles, variables);
    return { values, inheritedFrom: ancestors[(contest?.level ?? 0) - 1], winner, overridden, uses };
  };
  const properties = await Promise.all(groups.map(explain));
  return {
    remarks: [],
    lines: [...properties.flatMap(linesOf), ...animationLines(styles, longhands)],
    data: { properties },
  };
}

interface Explained {
  values: string[];
  inheritedFrom: string | undefined;
  winner: ShownRule | undefined;
  overridden: ShownRule[];
  /** The custom properties that the winner reads. */
  uses: ShownRule[];
}

function linesOf({ values, inheritedFrom, winner, overridden, uses }: Explained): string[] {
  if (!winner) return [`${values.join('; ')} (set by no rule)`];
  return [
    values.join('; ') + (inheritedFrom ? ` (inherited from <${inheritedFrom}>)` : ''),
    ...indented([
      ruleLine(winner),
      ...uses.map((rule) => `uses ${ruleLine(rule)}`),
      ...overridden.map((rule) => `beats ${ruleLine(rule)}`),
    ]),
  ];
}

/** The longhands of a shorthand mostly share their winner, and are told together. */
function groupByContest(longhands: string[], cascade: Cascade): Group[] {
  const groups = new Map<Declaration | undefined, Group>();
  for (const longhand of longhands) {
    const contest = cascade.get(longhand);
    const known = groups.get(contest?.ranked[0]);
    const ranked = [...new Set([...(known?.contest?.ranked ?? []), ...(contest?.ranked ?? [])])];
    groups.set(ranked[0], { names: [...(known?.names ?? []), longhand], contest: contest && { ...contest, ranked } });
  }
  return [...groups.values()];
}
