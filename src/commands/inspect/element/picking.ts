import { maskAll } from '../../../browser/actions/filledPasswords';
import { layoutOf } from '../../../browser/capture/area';
import { common } from '../../../browser/capture/boxes';
import { takeScreenshot } from '../../../browser/capture/screenshot';
import { whileCovered } from '../../../browser/control/whileCovered';
import { withholdFields } from '../../../browser/control/withholdFields';
import { Extractor } from '../../../browser/extract/extractor';
import { inPicture } from '../../../browser/live/pictureBox';
import { DocumentGone } from '../../../browser/pageDocument';
import type { Turn } from '../../../browser/turn';
import { Inspection, type Subject } from '../../../locate/element/inspection';
import { elementInPicture, stepFrom } from '../../../locate/element/pointAt';
import { bareUrl } from '../../../policy/withoutSecrets';
import type { Host } from '../../../protocol/host';
import type { Box } from '../../../protocol/pageApi';
import { isOwnPlace } from '../../../protocol/sourcePlace';
import type { PanelInput } from '../../../protocol/uiCommands';
import type { ElementBrief, PointedElement } from '../../../protocol/uiElements';
import { untrusted } from '../../replies/untrusted';
import { indented, introduce } from './report';
import { sourceReport } from './sourceReport';
import { stylesReport } from './stylesReport';

/** A little of its surroundings shows where an element is. */
const PICTURE_MARGIN = 8;

export function pointAt(
  turn: Turn,
  host: Host,
  at: PanelInput<'panel_point_at'>['at'],
): Promise<PointedElement | undefined> {
  return Inspection.run(turn, host.assetsDir, async (inspection) => {
    const found =
      'step' in at
        ? await stepFrom(inspection, subjectOf(turn, at.from), at.step)
        : await elementInPicture(inspection, at);
    if (!found) return undefined;
    const { document, handle, tag, box } = found;
    return { key: { frame: document.frameId, handle }, tag, box: await inPicture(turn, document, box) };
  });
}

/** It goes to a model, so it keeps back what an agent's reply would. */
export function briefOn(turn: Turn, host: Host, key: PointedElement['key']): Promise<ElementBrief> {
  return Inspection.run(turn, host.assetsDir, async (inspection) => {
    const { tab } = turn;
    const subject = subjectOf(turn, key);
    // The role of an element depends on its listeners.
    await turn.run(() => subject.document.unseenFacts.update());
    await turn.run(() => withholdFields(tab, subject.document));
    const { text: title } = await introduce(inspection, subject);
    const [source, styles, picture] = await Promise.all([
      sourceReport(inspection, subject),
      stylesReport(inspection, subject),
      pictureOf(inspection, subject),
    ]);
    const section = (heading: string, lines: string[]): string[] =>
      lines.length > 0 ? [heading, ...indented(lines)] : [];
    const lines = [title, ...section('Source:', source.lines), ...section('Styles:', styles.lines)];
    const mask = (text: string): string => maskAll(tab.session, text);
    const opening = `An element picked in Tiller's browser, in tab ${tab.id} of session ${tab.session.id}. Its ref works in Tiller's tools.`;
    return {
      title: mask(title),
      component: source.component,
      place: source.place ?? styles.places.find(isOwnPlace),
      text: `${opening}\n${mask(untrusted(lines.join('\n'), { url: bareUrl(tab.url) }))}\n`,
      picture,
    };
  });
}

function subjectOf({ tab }: Turn, { frame, handle }: PointedElement['key']): Subject {
  const document = tab.documents.live.find(({ frameId }) => frameId === frame);
  if (!document) throw new DocumentGone();
  return { document, handle };
}

/** Cut from the screen as it is, since a capture of the element would scroll a page that an agent may be using. */
async function pictureOf(inspection: Inspection, { document, handle }: Subject): Promise<string | undefined> {
  const { turn } = inspection;
  const extractor = new Extractor(inspection.assetsDir);
  const [outline, { viewport }] = await Promise.all([
    inspection.call(document, 'outline', handle),
    layoutOf(turn, extractor),
  ]);
  const from: Box = { ...viewport, x: 0, y: 0 };
  const { x, y, width, height } = await inPicture(turn, document, outline.box);
  const margin = PICTURE_MARGIN;
  const to = common({ x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin }, from);
  if (!to) return undefined;
  const request = { subject: 'viewport', format: 'png', hasMarks: false, isForFile: true } as const;
  const { base64 } = await whileCovered(turn, () => takeScreenshot(turn, extractor, request));
  const redrawing = { from, to, density: 1, masks: [], marks: [], mimeType: 'image/png', quality: 100 };
  return turn.run(() => extractor.call(turn.tab.documents.main, 'redraw', base64, redrawing));
}
