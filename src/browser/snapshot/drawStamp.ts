import { ignoreCdpError } from '../../cdp/cdpSession';
import type { PageDocument } from '../pageDocument';

const COUNTERS = new Set(['LayoutCount', 'RecalcStyleCount']);

/**
 * A text that stays the same for as long as Chromium has no style or layout to work out again. No script can tell
 * that. Null if the counters are off.
 */
export async function drawStampOf(document: PageDocument): Promise<string | null> {
  await document.call('finishDrawing');
  const reply = await document.cdp.send('Performance.getMetrics').catch(ignoreCdpError);
  const counts = reply?.metrics.filter(({ name }) => COUNTERS.has(name)).map(({ value }) => value) ?? [];
  return counts.length === COUNTERS.size ? counts.join() : null;
}
