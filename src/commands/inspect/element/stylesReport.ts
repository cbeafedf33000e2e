import type { Cascade, Contest } from '../../../locate/element/cascade';
import { readStyles, type ElementStyles } from '../../../locate/element/elementStyles';
import type { Inspection, Subject } from '../../../locate/element/inspection';
import type { Declaration, Rule } from '../../../locate/element/matchedRules';
import { TillerError } from '../../../protocol/errors';
import { shorten } from '../../../protocol/shorten';
import type { SourcePlace } from '../../../protocol/sourcePlace';
import { indented, type Report } from './report';
import { declarationText, ruleLine, showDeclarations, showRule, type ShownRule } from './ruleText';

const MAX_RULES = 40;
const MAX_OVERRIDDEN = 4;
const MAX_PROPERTIES = 12;
const MAX_VALUE_LENGTH = 100;
/** Pseudo-elements that are there only when they have content. */
const GENERATED = ['::before', '::after'];

/** The page's rules that win something, the strongest first, each with only the declarations that win. */
export async function stylesReport(
  inspection: Inspection,
  subject: Subject,
): Promise<Report & { places: (SourcePlace | undefined)[] }> {
  const styles = await readStyles(inspection, subject);
  const ancestors = await inspection.call(subject.document, 'ancestors', subject.handle);
  const generated = [...styles.pseudos].filter(
    ([name, { cascade }]) => GENERATED.includes(name) && hasContent(cascade),
  );
  const inUse = usedVariables([styles.cascade, ...generated.map(([, { cascade }]) => cascade)]);
  const groups = [
    ...styles.levels.map((rules, level) => {
      const from = level === 0 ? undefined : `inherited from <${ancestors[level - 1] ?? 'an ancestor'}>`;
      return { from, rules, cascade: styles.cascade, level };
    }),
    ...generated.map(([from, pseudo]) => ({ from, ...pseudo, level: 0 })),
  ];
  const winning = groups.flatMap(({ from, rules, cascade, level }) =>
    rules.toReversed().flatMap((rule) => {
      const declarations = rule.kind === 'browser' ? [] : winnersOf(rule, styles, cascade, level, inUse);
      return declarations.length > 0 ? [{ from, rule, declarations }] : [];
    }),
  );
  const rules = await Promise.all(
    winning.slice(0, MAX_RULES).map(async ({ from, rule, declarations }) => {
      return { from, ...showRule(rule, await styles.placeOf(rule, rule.start), declarations) };
    }),
  );
  const lines = rules.flatMap((rule, index) => {
    if (rule.from === undefined) return [ruleLine(rule)];
    return [...(rules[index - 1]?.from === rule.from ? [] : [`${rule.from}:`]), ...indented([ruleLine(rule)])];
  });
  const remarks = rules.length === 0 ? ["Only the browser's defaults apply to it."] : [];
  if (winning.length > MAX_RULES) remarks.push(`${winning.length - MAX_RULES} more rules: pass a property as find.`);
  return {
    remarks,
    lines: [...lines, ...animationLines(styles)],
    data: { rules },
    places: rules.map(({ place }) => place),
  };
}

function hasContent(cascade: Cascade): boolean {
  return !/^(none|normal)$/.test(cascade.get('content')?.ranked[0]?.value ?? 'none');
}

function variablesIn(value = ''): string[] {
  return [...value.matchAll(/var\(\s*(--[^\s,)]+)/g)].map(([, name = '']) => name);
}

/** A theme has hundreds of custom properties, and only those that a winner reads say something. */
function usedVariables(cascades: Cascade[]): Set<string> {
  const contests = cascades.flatMap((cascade) => [...cascade]).filter(([longhand]) => !longhand.startsWith('--'));
  const used = new Set(contests.flatMap(([, { ranked }]) => variablesIn(ranked[0]?.value)));
  for (const name of used) {
    for (const inner of cascades.flatMap((cascade) => variablesIn(cascade.get(name)?.ranked[0]?.value))) {
      used.add(inner);
    }
  }
  return used;
}

function winnersOf(rule: Rule, styles: ElementStyles, cascade: Cascade, level: number, inUse: Set<string>): string[] {
  return rule.declarations.flatMap((declaration) => {
    if (declaration.name.startsWith('--') && !inUse.has(declaration.name)) return [];
    const longhands = styles.longhandsOf(declaration.name);
    const wins = (contest: Contest | undefined): boolean =>
      contest?.ranked[0] === declaration && contest.level === level;
    const lost = longhands.filter((longhand) => !wins(cascade.get(longhand)));
    if (lost.length === longhands.length) return [];
    const except = lost.length > 2 ? ' (in part)' : ` (but not ${lost.join(', ')})`;
    return [declarationText(declaration) + (lost.length > 0 ? except : '')];
  });
}

function animationLines({ animations }: ElementStyles, longhands?: string[]): string[] {
  return animations
    .filter(({ properties }) => !longhands || properties.some((property) => longhands.includes(property)))
    .map(({ name, properties }) => `animated by ${name}, over all but !important: ${properties.join(', ')}`);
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
  const explain = async ({ names, contest }: (typeof groups)[number]): Promise<Explained> => {
    const shownNames = names.length === exact.length && computed[asked] ? [asked] : names;
    const values = shownNames.map((name) => `${name}: ${shorten(computed[name] ?? '', MAX_VALUE_LENGTH)}`);
    // That a page's rule beats the browser's goes without saying.
    const telling = contest?.ranked.filter(({ rule }, index) => index === 0 || rule.kind !== 'browser');
    const ranked = telling?.slice(0, MAX_OVERRIDDEN + 1) ?? [];
    const show = (declaration: Declaration): Promise<ShownRule[]> => showDeclarations(styles, [declaration]);
    const [winner, ...overridden] = (await Promise.all(ranked.map(show))).flat();
    const variables = [
      ...usedVariables([
        new Map([...styles.cascade].filter(([name]) => names.includes(name) || name.startsWith('--'))),
      ]),
    ];
    const uses = await showDeclarations(
      styles,
      variables.flatMap((name) => styles.cascade.get(name)?.ranked[0] ?? []),
    );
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
function groupByContest(longhands: string[], cascade: Cascade): { names: string[]; contest: Contest | undefined }[] {
  const groups = new Map<Declaration | undefined, { names: string[]; contest: Contest | undefined }>();
  for (const longhand of longhands) {
    const contest = cascade.get(longhand);
    const known = groups.get(contest?.ranked[0]);
    const ranked = [...new Set([...(known?.contest?.ranked ?? []), ...(contest?.ranked ?? [])])];
    groups.set(ranked[0], { names: [...(known?.names ?? []), longhand], contest: contest && { ...contest, ranked } });
  }
  return [...groups.values()];
}
