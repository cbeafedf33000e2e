import type { StyleFacts } from '../../protocol/elementApi';
import type { SourcePlace } from '../../protocol/sourcePlace';
import type { Spot } from '../lines';
import { placeOfStyle } from '../stylePlaces';
import { runCascade, type Cascade } from './cascade';
import type { Inspection, Subject } from './inspection';
import { rulesOf, type Rule } from './matchedRules';
import { physicalOf } from './properties';

export interface ElementStyles {
  /** The element's own rules, then each ancestor's. */
  levels: Rule[][];
  cascade: Cascade;
  /** Of the pseudo-elements that have rules, by names such as `::before`. */
  pseudos: Map<string, { rules: Rule[]; cascade: Cascade }>;
  animations: StyleFacts['animations'];
  /** Knows the properties in the rules, and those that were asked about. */
  longhandsOf: (property: string) => string[];
  placeOf: (rule: Rule, position: Spot | undefined) => Promise<SourcePlace | undefined>;
}

export async function readStyles(
  inspection: Inspection,
  subject: Subject,
  askedAbout: string[] = [],
): Promise<ElementStyles> {
  const { document, handle } = subject;
  const [{ sheets }, backendNodeId] = await Promise.all([
    inspection.styleDomainOf(document),
    inspection.backendNodeIdOf(subject),
  ]);
  const pushed = await inspection.send(document, 'DOM.pushNodesByBackendIdsToFrontend', {
    backendNodeIds: [backendNodeId],
  });
  const matched = await inspection.send(document, 'CSS.getMatchedStylesForNode', { nodeId: pushed.nodeIds[0] ?? 0 });
  const levels = [matched, ...(matched.inherited ?? [])].map(rulesOf);
  const pseudoRules = (matched.pseudoElements ?? []).map(({ pseudoType, matches }) => {
    return { name: `::${pseudoType}`, rules: rulesOf({ matchedCSSRules: matches }) };
  });

  const everyRule = [...levels.flat(), ...pseudoRules.flatMap(({ rules }) => rules)];
  const names = everyRule.flatMap(({ declarations }) => declarations.map(({ name }) => name));
  const facts = await inspection.call(document, 'styleFacts', handle, [...new Set([...names, ...askedAbout])]);
  const physical = new Map(
    Object.entries(facts.longhands).map(([name, longhands]) => [
      name,
      longhands.map((each) => physicalOf(each, facts)),
    ]),
  );
  const longhandsOf = (property: string): string[] => physical.get(property) ?? [];
  return {
    levels,
    cascade: runCascade(levels, longhandsOf),
    pseudos: new Map(
      pseudoRules.map(({ name, rules }) => [name, { rules, cascade: runCascade([rules], longhandsOf) }]),
    ),
    animations: facts.animations,
    longhandsOf,
    async placeOf({ sheetId = '' }, position) {
      const { turn } = inspection;
      const header = sheets.get(sheetId);
      if (!header || !position) return undefined;
      return turn.run(() => placeOfStyle(turn.tab, header, position, { cdp: document.cdp }));
    },
  };
}
