import { ignoreCdpError } from '../../cdp/cdpSession';
import { hasCode } from '../../protocol/errors';
import type { Box } from '../../protocol/pageApi';
import type { LinePlace } from '../../protocol/uiViews';
import { boxOfLine } from '../snapshot/previewPage';
import { boxesOf, type Target } from '../target';
import type { Turn } from '../turn';

/** Where an element, or a line of the last preview, is in the live picture. Undefined if it has no box, or has gone. */
export async function pictureBoxOf(turn: Turn, spot: Target | LinePlace): Promise<Box | undefined> {
  try {
    const [box] = 'line' in spot ? [await boxOfLine(turn, spot)] : await boxesOf(turn, spot.document, [spot.id]);
    return box ? await inPicture(turn, box) : undefined;
  } catch (error) {
    if (hasCode(error, 'stale_ref', 'dialog_open', 'cancelled', 'tab_gone', 'session_gone')) return undefined;
    throw error;
  }
}

/** A phone's screen may show only a part of the viewport that the page measures from. */
async function inPicture(turn: Turn, box: Box): Promise<Box> {
  if (!turn.tab.emulation.settings.device?.isMobile) return box;
  const metrics = await turn.send('Page.getLayoutMetrics').catch(ignoreCdpError);
  const { offsetX = 0, offsetY = 0 } = metrics?.cssVisualViewport ?? {};
  return { ...box, x: box.x - offsetX, y: box.y - offsetY };
}
