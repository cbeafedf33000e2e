import { ignoreCdpError, type CdpSession } from '../cdp/cdpSession';
import { within } from '../protocol/within';
import type { Tab } from './tab';

const LEAVING_PATIENCE_MS = 1000;
/** For this long after Tiller has opened a blank tab, no script can be stuck in it. */
const UNUSED_MS = 50;

/** Returns whether a script had to be ended. An idle page is left alone: Chromium would end its next script instead. */
export async function stopStuckScript(cdp: CdpSession, patienceMs: number): Promise<boolean> {
  const probe = cdp.send('Runtime.evaluate', { expression: '0' }).catch(ignoreCdpError);
  const answer = probe.then(() => true);
  if (await within(patienceMs, answer)) return false;
  await within(patienceMs, cdp.send('Runtime.terminateExecution').catch(ignoreCdpError));
  return true;
}

/** A stuck page would hold up the next page too, and every tab that shares its process. */
export async function prepareToLeave({ cdp, dialog, load, openedAt }: Tab): Promise<void> {
  if (load.url === 'about:blank' && Date.now() - openedAt < UNUSED_MS) return;
  // A dialog or a pending navigation silences a page that is not stuck.
  if (!dialog && !load.pending) await stopStuckScript(cdp, LEAVING_PATIENCE_MS);
}
