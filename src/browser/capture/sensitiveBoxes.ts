import type { Redactor } from '../../policy/redaction/redactor';
import { spansOfPieces } from '../../policy/redaction/spans';
import { hasCode } from '../../protocol/errors';
import type { DrawnTexts } from '../../protocol/extractApi';
import type { Box } from '../../protocol/pageApi';
import { within } from '../../protocol/within';
import type { Extractor } from '../extract/extractor';
import { DocumentGone, type PageDocument } from '../pageDocument';
import type { Turn } from '../turn';
import { common, hull } from './boxes';

/** A frame in another process can be stuck while the page is not. */
const FRAME_LIMIT_MS = 2000;

export interface Sensitive {
  /** From the page's top left corner. */
  boxes: Box[];
  /** The browser's PDF viewer draws text that is in no document. */
  showsPdf: boolean;
}

/** Where the tab draws text that the redactor finds, through all its frames and shadow roots. */
export async function sensitiveBoxes(turn: Turn, extractor: Extractor, redactor: Redactor): Promise<Sensitive> {
  const { documents } = turn.tab;

  const inDocument = async (document: PageDocument): Promise<Sensitive> => {
    await document.unseenFacts.updateClosedRoots();
    const texts = await extractor.call(document, 'drawnTexts');
    const [own, ...frames] = await Promise.all([
      ownBoxes(extractor, document, texts, redactor),
      ...texts.frames.map((frame) => inFrameOrWhole(document, frame)),
    ]);
    return {
      boxes: [...own, ...frames.flatMap(({ boxes }) => boxes)],
      showsPdf: texts.showsPdf || frames.some(({ showsPdf }) => showsPdf),
    };
  };

  const inFrame = async (parent: PageDocument, { id, box }: DrawnTexts['frames'][number]): Promise<Sensitive> => {
    const document = await documents.inFrame({ document: parent, id });
    const { boxes = [], showsPdf = false } = document ? await inDocument(document) : {};
    if (boxes.length === 0) return { boxes, showsPdf };
    // In a frame that is turned, it takes both diagonals to span a box.
    const diagonals = boxes.flatMap((inner) => [inner, { ...inner, y: inner.y + inner.height, height: -inner.height }]);
    const moved = await parent.call('boxesThroughFrame', id, diagonals);
    const outer = boxes.map((_inner, index) => hull(moved[2 * index] ?? box, moved[2 * index + 1] ?? box));
    return { boxes: outer.flatMap((each) => common(each, box) ?? []), showsPdf };
  };

  /** A frame that cannot be read is masked whole. */
  const inFrameOrWhole = async (parent: PageDocument, frame: DrawnTexts['frames'][number]): Promise<Sensitive> => {
    const found = await within(FRAME_LIMIT_MS, inFrame(parent, frame)).catch((error: unknown) => {
      if (!hasCode(error, 'stale_ref')) throw error;
    });
    return found ?? { boxes: [frame.box], showsPdf: false };
  };

  const [found, { cssLayoutViewport: scroll }] = await Promise.all([
    turn.run(() => inDocument(documents.main)),
    turn.send('Page.getLayoutMetrics'),
  ]);
  return { ...found, boxes: found.boxes.map((box) => ({ ...box, x: box.x + scroll.pageX, y: box.y + scroll.pageY })) };
}

async function ownBoxes(
  extractor: Extractor,
  document: PageDocument,
  texts: DrawnTexts,
  redactor: Redactor,
): Promise<Box[]> {
  // Two inline elements may be one word, or two that only a margin parts.
  const pieces = ['', '\n'].flatMap((joint) => spansOfPieces(texts.pieces, joint, (text) => redactor.find(text)));
  const wholes = texts.wholes.flatMap(({ text, name, isPassword }, index) =>
    isPassword || redactor.findIn(name, text).length > 0 ? index : [],
  );
  if (pieces.length + wholes.length === 0) return [];
  const boxes = await extractor.call(document, 'boxesOfDrawn', { id: texts.id, pieces, wholes });
  if (!boxes) throw new DocumentGone();
  return boxes;
}
