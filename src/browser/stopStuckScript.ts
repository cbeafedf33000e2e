import { setTimeout as delay } from 'node:timers/promises';
import { ignoreCdpError } from '../cdp/cdpSession';
import type { Tab } from './tab';

const ANSWER_LIMIT_MS = 1000;

/**
 * Ends a script that keeps a page from answering. Only for a page that is being left: a stuck one would hold up the
 * next page too, and every tab that shares its process.
 */
export async function stopStuckScript({ cdp, dialog, load }: Tab): Promise<void> {
  // A dialog or a pending navigation silences a page that is not stuck.
  if (dialog || load.pending) return;
  const answered = new AbortController();
  const answer = cdp.send('Runtime.evaluate', { expression: '0' }).catch(ignoreCdpError);
  const silence = delay(ANSWER_LIMIT_MS, 'silent', { signal: answered.signal });
  const outcome = await Promise.race([answer, silence]);
  answered.abort();
  if (outcome === 'silent') void cdp.send('Runtime.terminateExecution').catch(ignoreCdpError);
}
