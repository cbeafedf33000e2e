import type { Declaration, Rule } from './matchedRules';
import { isInherited } from './properties';

/** The declarations that set one longhand, the winner first. */
export interface Contest {
  ranked: Declaration[];
  /** 0 for the element's own, 1 for its parent's, and so on. */
  level: number;
}

export type Cascade = Map<string, Contest>;

/** `levels` holds the rules of the element, then of each ancestor. `longhandsOf` gives physical names. */
export function runCascade(levels: Rule[][], longhandsOf: (property: string) => string[]): Cascade {
  const cascade: Cascade = new Map();
  for (const [level, rules] of levels.entries()) {
    for (const [longhand, ranked] of contestsOf(rules, longhandsOf)) {
      const nearer = cascade.get(longhand);
      const isOpen = nearer ? defersToParent(nearer, longhand, level) : level === 0 || isInherited(longhand);
      if (isOpen) cascade.set(longhand, { ranked, level });
    }
  }
  return cascade;
}

function defersToParent({ ranked: [winner], level }: Contest, longhand: string, toLevel: number): boolean {
  if (isInherited(longhand)) return winner?.value === 'inherit' || winner?.value === 'unset';
  return winner?.value === 'inherit' && toLevel === level + 1;
}

function contestsOf(rules: Rule[], longhandsOf: (property: string) => string[]): Map<string, Declaration[]> {
  const contests = new Map<string, Declaration[]>();
  for (const declaration of strongestFirst(rules)) {
    for (const longhand of longhandsOf(declaration.name)) {
      contests.set(longhand, [...(contests.get(longhand) ?? []), declaration]);
    }
  }
  return new Map([...contests].map(([longhand, ranked]) => [longhand, afterReverting(ranked)]));
}

function strongestFirst(rules: Rule[]): Declaration[] {
  const all = rules.flatMap(({ declarations }) => declarations).reverse();
  const tiers = [...new Set(rules.map(({ tier }) => tier))];
  // An important `style` attribute beats every layer of its own tree, but not the browser or a shadow tree inside.
  const isFromInside = ({ selectors }: Rule): boolean => selectors.some((selector) => /:host|::slotted/.test(selector));
  const lastStronger = rules.findLast((rule) => rule.kind === 'browser' || isFromInside(rule));
  const rankOf = ({ rule }: Declaration): number =>
    rule.kind === 'inline' ? tiers.indexOf(lastStronger?.tier ?? '') + 0.5 : tiers.indexOf(rule.tier);
  const important = all.filter(({ isImportant }) => isImportant).sort((a, b) => rankOf(a) - rankOf(b));
  return [...important, ...all.filter(({ isImportant }) => !isImportant)];
}

/** `revert-layer` hands the choice to the layers below. */
function afterReverting(ranked: Declaration[]): Declaration[] {
  const [winner] = ranked;
  if (winner?.value !== 'revert-layer') return ranked;
  const below = ranked.filter(({ rule }) => rule.tier !== winner.rule.tier);
  return below.length > 0 ? afterReverting(below) : ranked;
}
