import { ignoreCdpError } from '../../cdp/cdpSession';
import { hasCode } from '../../protocol/errors';
import type { Box } from '../../protocol/pageApi';
import { boxesOf, type Target } from '../target';
import type { Turn } from '../turn';

/** Where an element is in the live picture. Undefined if it has no box, or has gone. */
export async function pictureBoxOf(turn: Turn, { document, id }: Target): Promise<Box | undefined> {
  try {
    const [box] = await boxesOf(turn, document, [id]);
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
