import type { ElementStyles } from '../../../locate/element/elementStyles';
import type { Declaration, Rule } from '../../../locate/element/matchedRules';
import { shorten } from '../../../protocol/shorten';
import { formatPlace, type SourcePlace } from '../../../protocol/sourcePlace';

export const MAX_VALUE_LENGTH = 100;
const MAX_HEAD_LENGTH = 160;
const HEADS = { inline: 'style attribute', attributes: 'HTML attributes', browser: "browser's default" };

export interface ShownRule {
  place: SourcePlace | undefined;
  selector: string;
  conditions: string[];
  declarations: string[];
}

export function declarationText({ name, value, isImportant }: Declaration): string {
  return `${name}: ${shorten(value, MAX_VALUE_LENGTH)}${isImportant ? ' !important' : ''}`;
}

/** One entry for each rule, in the order of the declarations, and at the line of its first. */
export function showDeclarations(styles: ElementStyles, declarations: Declaration[]): Promise<ShownRule[]> {
  const rules = [...new Set(declarations.map(({ rule }) => rule))];
  const show = async (rule: Rule): Promise<ShownRule> => {
    const own = [...new Set(declarations.filter((declaration) => declaration.rule === rule))];
    return showRule(rule, await styles.placeOf(rule, own[0]?.start ?? rule.start), own.map(declarationText));
  };
  return Promise.all(rules.map(show));
}

export function showRule(rule: Rule, place: SourcePlace | undefined, declarations: string[]): ShownRule {
  const selector = rule.kind === 'rule' ? [...rule.nesting, rule.selectors.join(', ')].join(' » ') : HEADS[rule.kind];
  return { place, selector, conditions: rule.conditions, declarations };
}

/** `src/shop.css:12:3 | @media print .banner { min-width: 600px }` */
export function ruleLine({ place, selector, conditions, declarations }: ShownRule): string {
  const head = shorten([...conditions, selector].join(' ').replace(/\s+/g, ' '), MAX_HEAD_LENGTH);
  const code = `${head} { ${declarations.join('; ')} }`;
  return place ? formatPlace({ ...place, code }) : code;
}
