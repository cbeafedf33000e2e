import type { Box } from '../../protocol/pageApi';
import type { LinePlace } from '../../protocol/uiViews';
import type { PageDocument } from '../pageDocument';
import { boxOfLine } from '../snapshot/previewPage';
import { boxesInTab, boxesOf, type Target } from '../target';
import type { Turn } from '../turn';

/** Where an element, or a line of the last preview, is in the live picture. Undefined if it has no box. */
export async function pictureBoxOf(turn: Turn, spot: Target | LinePlace): Promise<Box | undefined> {
  const [box] = 'line' in spot ? [await boxOfLine(turn, spot)] : await boxesOf(turn, spot.document, [spot.id]);
  return box ? inPicture(turn, turn.tab.documents.main, box) : undefined;
}

/** Maps a box of any frame's document to the live picture. */
export async function inPicture(turn: Turn, document: PageDocument, own: Box): Promise<Box> {
  const [inTab] = await boxesInTab(turn, document, [own]);
  const box = inTab ?? own;
  if (!turn.tab.emulation.settings.device?.isMobile) return box;
  // A phone's screen may show only a part of the viewport that the page measures from.
  const { offsetX, offsetY } = (await turn.send('Page.getLayoutMetrics')).cssVisualViewport;
  return { ...box, x: box.x - offsetX, y: box.y - offsetY };
}
