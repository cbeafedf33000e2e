import { hasCode } from '../../protocol/errors';
import type { ElementId, PageContent } from '../../protocol/pageApi';
import { within } from '../../protocol/within';
import { maskLines, withholdFields } from '../control/withholdFields';
import type { PageDocument } from '../pageDocument';
import { readMain } from '../readMain';
import type { Target } from '../target';
import type { Turn } from '../turn';
import { drawStampOf } from './drawStamp';
import { redactLines } from './redactLines';
import { isControl, noteLine, renderLine, type Line } from './renderLine';

export interface PageView {
  url: string;
  title: string;
  lines: Line[];
  /** The documents that were read. */
  documents: PageDocument[];
}

interface DocumentReading {
  document: PageDocument;
  content: PageContent;
  frames: Map<ElementId, FrameReading>;
}

type FrameReading = DocumentReading | 'silent' | 'closed' | undefined;

const FRAME_NOTES = { silent: 'the frame is not ready', closed: 'the frame shows a site that is closed to agents' };

/** Gives the way to ask one document for its lines. What it begins runs while the document learns its unseen facts. */
export type Reader = (document: PageDocument) => () => Promise<PageContent>;

const readWhole: Reader = (document) => () => document.call('read', null, null);

/** Spares the walk of a page that has stood still. The check has its price, so it does not follow an action. */
export const readUnlessStill: Reader = (document) => {
  if (document.owner) return readWhole(document);
  const stamp = drawStampOf(document);
  // It may fail before it is awaited.
  void Promise.allSettled([stamp]);
  return async () => document.call('read', null, await stamp);
};

/** A frame in another process can be stuck while the page is not. */
const REMOTE_FRAME_LIMIT_MS = 2000;

/** Reads what a person could see of the tab, or of one element, through all its frames. */
export async function readPage(turn: Turn, root?: Target, reader = readWhole): Promise<PageView> {
  const reading = root
    ? await turn.run(() => readDocument(turn, root.document, reader, root.id))
    : await readMain(turn, (main) => readDocument(turn, main, reader));
  const lines: Line[] = [];
  appendLines(lines, reading, true);
  if (!root) turn.tab.setTitle(reading.content.title);
  return { url: turn.tab.url, title: turn.tab.title, lines, documents: documentsIn(reading) };
}

async function readDocument(
  turn: Turn,
  document: PageDocument,
  reader: Reader,
  root?: ElementId,
): Promise<DocumentReading> {
  const { tab } = turn;
  const askForLines = root === undefined ? reader(document) : () => document.call('read', root, null);
  const content = await document.unseenFacts.around(async () => {
    await withholdFields(tab, document);
    const read = await askForLines();
    document.refs.forget(read.released);
    return read;
  });
  maskLines(tab, content.lines);
  redactLines(tab.session.redactor, content.lines);
  const frameIds = content.lines.flatMap(({ frame }) => frame ?? []);
  const frames = await Promise.all(
    frameIds.map(async (id) => [id, await readFrame(turn, document, id, reader)] as const),
  );
  return { document, content, frames: new Map(frames) };
}

async function readFrame(turn: Turn, parent: PageDocument, id: ElementId, reader: Reader): Promise<FrameReading> {
  try {
    const document = await turn.tab.documents.inFrame({ document: parent, id });
    if (!document) return undefined;
    if (turn.guard?.hides(document)) return 'closed';
    const reading = readDocument(turn, document, reader);
    if (document.cdp === parent.cdp) return await reading;
    return (await within(REMOTE_FRAME_LIMIT_MS, reading)) ?? 'silent';
  } catch (error) {
    // The frame navigated or was removed as it was read.
    if (hasCode(error, 'stale_ref')) return 'silent';
    throw error;
  }
}

function appendLines(lines: Line[], { document, content, frames }: DocumentReading, isInView: boolean): void {
  const refOf = (id: ElementId): string => document.refs.refOf(id);
  for (const source of content.lines) {
    if (source.frame === undefined) {
      lines.push(renderLine(source, refOf, isInView));
      continue;
    }
    const frame = frames.get(source.frame);
    const hasFailed = typeof frame === 'object' && frame.content.url.startsWith('chrome-error:');
    const hasContent = typeof frame === 'object' && !hasFailed && frame.content.lines.length > 0;
    const isNamed = source.parts.some((part) => isControl(part) && part.name);
    if (!hasContent && !isNamed && typeof frame !== 'string') continue;
    const opening = renderLine(source, refOf, isInView);
    lines.push(opening);
    if (hasContent) appendLines(lines, frame, opening.inView);
    const ending = hasFailed ? 'the frame failed to load' : 'end of frame';
    lines.push(noteLine(typeof frame === 'string' ? FRAME_NOTES[frame] : ending, opening.inView));
  }
}

function documentsIn({ document, frames }: DocumentReading): PageDocument[] {
  return [document, ...[...frames.values()].flatMap((frame) => (typeof frame === 'object' ? documentsIn(frame) : []))];
}
