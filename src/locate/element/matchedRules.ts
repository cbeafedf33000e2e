import type { Protocol } from 'devtools-protocol';
import type { Spot } from '../lines';

type CssRule = Protocol.CSS.CSSRule;

/** A rule that applies to an element, or its `style` attribute, or what its other attributes imply. */
export interface Rule {
  kind: 'rule' | 'inline' | 'attributes' | 'browser';
  /** Those of its selectors that match. */
  selectors: string[];
  /** The selectors of the rules that it is nested in, outermost first. */
  nesting: string[];
  /** As in `@media (width < 600px)`, outermost first. */
  conditions: string[];
  /** Rules of one tier are ranked by the browser alone. `!important` turns the order of tiers around. */
  tier: string;
  sheetId: string | undefined;
  /** In the text of its style sheet. */
  start: Spot | undefined;
  declarations: Declaration[];
}

export interface Declaration {
  rule: Rule;
  name: string;
  value: string;
  isImportant: boolean;
  start: Spot | undefined;
}

export interface Matched {
  matchedCSSRules?: Protocol.CSS.RuleMatch[] | undefined;
  inlineStyle?: Protocol.CSS.CSSStyle | undefined;
  attributesStyle?: Protocol.CSS.CSSStyle | undefined;
}

/** From the weakest to the strongest, for declarations that are not important. The browser has sorted its part so. */
export function rulesOf({ matchedCSSRules = [], inlineStyle, attributesStyle }: Matched): Rule[] {
  const applying = matchedCSSRules.filter(({ rule }) => !rule.startingStyles?.length);
  const rules = applying.map(ruleOf);
  const isOutside = ({ selectors }: Rule): boolean => selectors.some((selector) => selector.includes('::part('));
  return [
    ...rules.filter(({ kind }) => kind === 'browser'),
    ...bareRule('attributes', attributesStyle),
    ...rules.filter((rule) => rule.kind === 'rule' && !isOutside(rule)),
    ...bareRule('inline', inlineStyle),
    ...rules.filter((rule) => rule.kind === 'rule' && isOutside(rule)),
  ];
}

function ruleOf({ rule, matchingSelectors }: Protocol.CSS.RuleMatch): Rule {
  const matching = rule.selectorList.selectors.filter((_, index) => matchingSelectors.includes(index));
  const layers = rule.layers ?? [];
  // Layers without a name are told apart by where they start.
  const layerKeys = layers.map(({ text, styleSheetId, range }) => text || JSON.stringify([styleSheetId, range]));
  return withDeclarations(rule.style, {
    kind: rule.origin === 'user-agent' ? 'browser' : 'rule',
    selectors: matching.map(({ text }) => text),
    nesting: rule.nestingSelectors?.toReversed() ?? [],
    conditions: conditionsOf(rule),
    tier: [rule.origin, rule.originTreeScopeNodeId, layerKeys.reverse().join('.')].join(' '),
    sheetId: rule.styleSheetId,
    start: startOf(matching[0]?.range ?? rule.style.range),
  });
}

function conditionsOf({
  layers = [],
  media = [],
  supports = [],
  containerQueries = [],
  scopes = [],
}: CssRule): string[] {
  const written = (keyword: string, rules: { text: string }[]): string[] =>
    rules.map(({ text }) => `@${keyword} ${text}`.trim()).reverse();
  return [
    ...written('layer', layers),
    ...written('supports', supports),
    ...written('media', media),
    ...written('container', containerQueries),
    ...written('scope', scopes),
  ];
}

function bareRule(kind: 'inline' | 'attributes', style: Protocol.CSS.CSSStyle | undefined): Rule[] {
  const rule = { kind, selectors: [], nesting: [], conditions: [], tier: kind, sheetId: undefined, start: undefined };
  return style?.cssProperties.length ? [withDeclarations(style, rule)] : [];
}

/** The browser lists what was written, which has a range, and then the longhands that it made of that. */
function withDeclarations({ cssProperties }: Protocol.CSS.CSSStyle, head: Omit<Rule, 'declarations'>): Rule {
  const rule: Rule = { ...head, declarations: [] };
  const written = cssProperties.filter(({ range }) => range);
  rule.declarations = (written.length > 0 ? written : cssProperties)
    .filter(({ disabled, parsedOk, value }) => !disabled && parsedOk !== false && value !== '')
    .map(({ name, value, important = false, range }) => ({
      rule,
      name: name.startsWith('--') ? name : name.toLowerCase(),
      value: value.replace(/\s*!\s*important\s*$/i, '').replace(/\s+/g, ' '),
      isImportant: important,
      start: startOf(range),
    }));
  return rule;
}

function startOf(range: Protocol.CSS.SourceRange | undefined): Spot | undefined {
  return range && { line: range.startLine, column: range.startColumn };
}
