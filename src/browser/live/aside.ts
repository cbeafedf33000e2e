import { CdpError } from '../../cdp/cdpSession';
import { hasCode } from '../../protocol/errors';
import type { Tab } from '../tab';
import { Turn } from '../turn';

const CANNOT_ANSWER = ['stale_ref', 'dialog_open', 'paused', 'cancelled', 'tab_gone', 'session_gone'];

/** Looks at a page for a live view, beside whatever call has the tab. Undefined if the page cannot answer. */
export async function aside<Result>(tab: Tab, look: (turn: Turn) => Promise<Result>): Promise<Result | undefined> {
  // Chromium holds questions back until the next page arrives, and a turn would stop one that takes too long.
  if (tab.load.pending) return undefined;
  // No call can cancel it, and every turn ends with its tab.
  const turn = new Turn(tab, new AbortController().signal);
  const stopWatching = tab.onChange.on(() => {
    if (tab.load.pending) turn.close();
  });
  try {
    return await look(turn);
  } catch (error) {
    if (hasCode(error, ...CANNOT_ANSWER) || error instanceof CdpError) return undefined;
    throw error;
  } finally {
    stopWatching();
    turn.close();
  }
}
