import type { PageDocument } from '../../browser/pageDocument';
import type { Outline, TreeStep } from '../../protocol/elementApi';
import type { Point } from '../../protocol/pageApi';
import type { Inspection, Subject } from './inspection';

export type Outlined = Subject & Outline;

/** The element at a point of the live picture, through frames and shadow roots. The page gets no event. */
export async function elementInPicture(inspection: Inspection, { x, y }: Point): Promise<Outlined | undefined> {
  const { turn } = inspection;
  // A phone's screen may show only a part of the viewport that the page measures from.
  const { offsetX, offsetY } = (await turn.send('Page.getLayoutMetrics')).cssVisualViewport;
  return elementAt(inspection, turn.tab.documents.main, { x: x + offsetX, y: y + offsetY });
}

async function elementAt(inspection: Inspection, document: PageDocument, point: Point): Promise<Outlined | undefined> {
  const { turn } = inspection;
  const found = await inspection.call(document, 'outlineAt', point);
  if (!found) return undefined;
  const { frame, ...outline } = found;
  const inner = frame && (await turn.run(() => turn.tab.documents.inFrame({ document, id: frame.id })));
  return (inner && (await elementAt(inspection, inner, frame.point))) ?? { document, ...outline };
}

/** The parent of a frame's root is the frame's element. */
export async function stepFrom(inspection: Inspection, from: Subject, step: TreeStep): Promise<Outlined> {
  const { document } = from;
  const outline = await inspection.call(document, 'step', from.handle, step);
  if (step !== 'parent' || outline.handle !== from.handle || !document.owner) return { document, ...outline };
  const frame = await inspection.subjectOf(document.owner);
  return { ...frame, ...(await inspection.call(frame.document, 'outline', frame.handle)) };
}
