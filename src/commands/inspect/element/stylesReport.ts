import type { Cascade, Contest } from '../../../locate/element/cascade';
import { readStyles, type ElementStyles } from '../../../locate/element/elementStyles';
import type { Inspection, Subject } from '../../../locate/element/inspection';
import type { Rule } from '../../../locate/element/matchedRules';
import type { SourcePlace } from '../../../protocol/sourcePlace';
import { indented, type Report } from './report';
import { declarationText, ruleLine, showRule } from './ruleText';

const MAX_RULES = 40;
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
export function usedVariables(cascades: Cascade[]): Set<string> {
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

export function animationLines({ animations }: ElementStyles, longhands?: string[]): string[] {
  return animations
    .filter(({ properties }) => !longhands || properties.some((property) => longhands.includes(property)))
    .map(({ name, properties }) => `animated by ${name}, over all but !important: ${properties.join(', ')}`);
}
