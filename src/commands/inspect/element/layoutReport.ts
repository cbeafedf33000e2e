import { ignoreDocumentGone, type PageDocument } from '../../../browser/pageDocument';
import { readPage } from '../../../browser/snapshot/readPage';
import { boxesInTab } from '../../../browser/target';
import { readStyles } from '../../../locate/element/elementStyles';
import { readFrameworkFacts } from '../../../locate/element/frameworkFacts';
import type { Inspection, Subject } from '../../../locate/element/inspection';
import type { Declaration } from '../../../locate/element/matchedRules';
import { findWritten } from '../../../locate/element/written';
import type { Blame, Cover, LayoutSurvey, Overflow } from '../../../protocol/elementApi';
import { isOwnPlace } from '../../../protocol/sourcePlace';
import { indented, introduce, nameControl, type Report } from './report';
import { ruleLine, showDeclarations, type ShownRule } from './ruleText';
import { writtenLine } from './sourceReport';

const MAX_FINDINGS = 6;
const MAX_CONTROLS_NAMED = 5;
/** What a reset says about every element explains nothing. */
const SAYS_NOTHING = /^(margin|padding|gap|column-gap)[\w-]*: (0(px)?|auto|0(px)? auto)$/;

interface Finding {
  kind: 'overflow' | 'cover' | 'other';
  text: string;
  ref?: string;
  rules: ShownRule[];
  /** The rules as text, and where the element is written if none of them is the workspace's. */
  details: string[];
}

/** What overflows the viewport and what covers a control, in every frame. */
export async function pageLayoutReport(inspection: Inspection): Promise<Report> {
  const { turn } = inspection;
  const { documents } = await readPage(turn);
  const { main } = turn.tab.documents;
  const inFrames = documents.filter((document) => document !== main);
  const [survey, ...ofFrames] = await Promise.all([
    inspection.call(main, 'survey', null),
    ...inFrames.map((document) => inspection.call(document, 'survey', null).catch(ignoreDocumentGone)),
  ]);
  const surveys = [survey, ...ofFrames].flatMap((each, index) =>
    each ? [{ ...each, document: inFrames[index - 1] ?? main }] : [],
  );
  const overflows = surveys.flatMap(({ document, overflows }) => overflows.map((overflow) => ({ document, overflow })));
  const covers = surveys.flatMap(({ document, covers }) => covers.map((cover) => ({ document, cover })));
  const findings = await Promise.all([
    ...overflows
      .slice(0, MAX_FINDINGS)
      .map(({ document, overflow }) => overflowFinding(inspection, document, overflow)),
    ...covers.slice(0, MAX_FINDINGS).map(({ document, cover }) => coverFinding(inspection, document, cover)),
  ]);

  const untried = surveys.reduce((sum, each) => sum + each.untried, 0);
  const leftOut = Math.max(0, overflows.length - MAX_FINDINGS) + Math.max(0, covers.length - MAX_FINDINGS);
  const remarks = [
    widthRemark(survey, overflows.length > 0),
    turn.tab.emulation.settings.device?.isMobile && !survey.hasViewportTag
      ? 'The page has no <meta name="viewport">, so the phone lays it out wide and shrinks it.'
      : '',
    covers.length === 0 ? 'No control is covered.' : '',
    untried > 0 ? `${untried} controls were not tried for lack of time: pass a ref.` : '',
    leftOut > 0 ? `${leftOut} more findings are left out.` : '',
  ];
  const { viewportWidth, pageWidth } = survey;
  return reportOf([remarks.filter(Boolean).join(' ')], findings, { viewportWidth, pageWidth });
}

function widthRemark(
  { viewportWidth, pageWidth, hidesOverflow, overflows }: LayoutSurvey,
  hasFindings: boolean,
): string {
  if (pageWidth > viewportWidth + 1) {
    const unexplained = overflows.length === 0 ? ' No element reaches that far: a margin may.' : '';
    const fate = hidesOverflow ? ', which cuts it off' : '';
    return `The page is ${pageWidth}px wide in a viewport of ${viewportWidth}px${fate}.${unexplained}`;
  }
  return hasFindings
    ? `The viewport is ${viewportWidth}px wide.`
    : `Nothing overflows the viewport of ${viewportWidth}px.`;
}

/** The same for one element, and what hides or clips it. */
export async function elementLayoutReport(inspection: Inspection, subject: Subject): Promise<Report> {
  const { document, handle } = subject;
  const [survey, outline] = await Promise.all([
    inspection.call(document, 'survey', handle),
    inspection.call(document, 'outline', handle),
  ]);
  const covers = survey.covers.map((cover) => ({ document, cover }));
  for (let owner = document.owner; owner; owner = owner.document.owner) {
    const frame = await inspection.subjectOf(owner);
    const around = await inspection.call(frame.document, 'survey', frame.handle);
    covers.push(...around.covers.map((cover) => ({ document: frame.document, cover })));
  }
  const findings = await Promise.all([
    ...survey.overflows.slice(0, MAX_FINDINGS).map((overflow) => overflowFinding(inspection, document, overflow)),
    ...covers.map((each) => coverFinding(inspection, each.document, each.cover)),
    ...survey.troubles.map(async ({ text, blame }): Promise<Finding> => {
      return { kind: 'other', text, ...(await explain(inspection, document, [blame])) };
    }),
  ]);
  const [inTab] = await boxesInTab(inspection.turn, document, [outline.box]);
  const box = inTab ?? outline.box;
  const { round } = Math;
  const remarks = [
    `It is ${round(box.width)}x${round(box.height)} at ${round(box.x)},${round(box.y)} of the viewport.`,
  ];
  if (findings.length === 0) remarks.push('It does not overflow the viewport, and nothing covers or clips it.');
  return reportOf([remarks.join(' ')], findings, { box });
}

function reportOf(remarks: string[], findings: Finding[], data: Record<string, unknown>): Report {
  return {
    remarks,
    lines: findings.flatMap(({ text, details }) => [text, ...indented(details)]),
    data: { ...data, findings: findings.map(({ kind, text, ref, rules }) => ({ kind, text, ref, rules })) },
  };
}

async function overflowFinding(inspection: Inspection, document: PageDocument, overflow: Overflow): Promise<Finding> {
  const { culprit, reason, side, beyond, alike, blames } = overflow;
  const { ref, text: name } = await introduce(inspection, { document, handle: culprit.handle });
  const edge = `${beyond}px past the ${side}${document.owner ? ' of its frame' : ''}`;
  const text = `Overflow, ${edge}: ${name} ${reason}${alike > 0 ? ` (and ${alike} more like it)` : ''}`;
  return { kind: 'overflow', text, ref, ...(await explain(inspection, document, blames)) };
}

async function coverFinding(inspection: Inspection, document: PageDocument, cover: Cover): Promise<Finding> {
  const { layer, isModal, controls } = cover;
  const { ref, text: name } = await introduce(inspection, { document, handle: layer.handle });
  const named = controls.slice(0, MAX_CONTROLS_NAMED).map((control) => nameControl(inspection, document, control));
  const more = controls.length > named.length ? ` and ${controls.length - named.length} more` : '';
  const by = isModal ? `the open modal ${name}` : layer.pseudo ? `the ${layer.pseudo} of ${name}` : name;
  const text = `Covered by ${by}: ${named.join(', ')}${more}`;
  return { kind: 'cover', text, ref, ...(await explain(inspection, document, isModal ? [] : [layer])) };
}

async function explain(
  inspection: Inspection,
  document: PageDocument,
  blames: Blame[],
): Promise<Pick<Finding, 'rules' | 'details'>> {
  const rules = (await Promise.all(blames.map((blame) => rulesBehind(inspection, document, blame)))).flat();
  const details = rules.map(ruleLine);
  const [first] = blames;
  if (!first || isOwnPlace(rules[0]?.place)) return { rules, details };
  // A style attribute or a utility class is mended where the element is written.
  const subject = { document, handle: first.handle };
  const written = await findWritten(inspection, subject, (await readFrameworkFacts(inspection, subject)).renderings);
  return { rules, details: [...details, ...written.slice(0, 1).map(writtenLine)] };
}

async function rulesBehind(inspection: Inspection, document: PageDocument, blame: Blame): Promise<ShownRule[]> {
  const { handle, properties, pseudo } = blame;
  const styles = await readStyles(inspection, { document, handle });
  const cascade = pseudo ? styles.pseudos.get(pseudo)?.cascade : styles.cascade;
  const winners = properties.flatMap((property) => cascade?.get(property)?.ranked[0] ?? []);
  const tells = ({ name, value, rule }: Declaration, index: number): boolean =>
    !SAYS_NOTHING.test(`${name}: ${value}`) && (rule.kind !== 'browser' || index === 0);
  return showDeclarations(styles, winners.filter(tells));
}
