import { requirePath } from '../browser/downloads';
import type { LoadStage } from '../browser/loadState';
import { dismissDialog, navigate } from '../browser/navigate';
import { statusOfPage } from '../browser/pageRequest';
import { DialogOpen, ignoreDialogOpen, type Turn } from '../browser/turn';
import { TillerError } from '../protocol/errors';

/** A page can open dialogs for ever. */
const MAX_DIALOGS = 10;

export interface Arrival {
  status: number | undefined;
  /** Where the file is, if the address led to a download and not to a page. */
  download: string | undefined;
}

/**
 * Opens an admitted address for a reader with no agent behind it. An agent is shown a slow page as far as it has come,
 * but a script would take that for the whole, so this waits for the markup. An HTTP error is a failure.
 */
export async function visit(turn: Turn, url: URL, waitUntil?: LoadStage): Promise<Arrival> {
  const { tab, options } = turn;
  await navigate(turn, url, waitUntil);
  const wasInterrupted = tab.dialog !== undefined;
  const stage = waitUntil ?? 'domcontentloaded';
  const isThere = (): boolean => tab.notices.has('download') || tab.load.hasReached(stage);
  const patienceMs = waitUntil && !wasInterrupted ? 0 : options.navigationTimeoutMs;
  if (!(await pastDialogs(turn, () => turn.until(isThere, patienceMs)))) {
    throw new TillerError('timeout', `${tab.url} did not finish loading. Try again, or raise navigationTimeoutMs.`);
  }
  // The dialog ended the wait for what the page loads.
  if (wasInterrupted) {
    await pastDialogs(turn, () => turn.until(() => tab.load.hasReached('load'), options.settleTimeoutMs));
  }
  const status = statusOfPage(tab);
  if (status !== undefined && status >= 400) {
    throw new TillerError('navigation_failed', `${tab.url} answered HTTP ${status}.`);
  }
  return { status, download: await downloadOf(turn) };
}

/** Nobody is there to answer a page's dialog, so each is dismissed and the work is done again. */
export async function pastDialogs<Result>(turn: Turn, work: () => Promise<Result>): Promise<Result> {
  for (let dismissed = 0; ; dismissed++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof DialogOpen) || dismissed === MAX_DIALOGS) throw error;
      await dismissDialog(turn);
    }
  }
}

async function downloadOf(turn: Turn): Promise<string | undefined> {
  const { notices, session, load } = turn.tab;
  const [notice] = notices.take('download').notices;
  // A page that starts a download of its own is still a page.
  if (notice?.kind !== 'download' || load.url !== 'about:blank') return undefined;
  const { download } = notice;
  const hasEnded = (): boolean => download.state !== 'inProgress';
  await turn.until(hasEnded, turn.options.navigationTimeoutMs, [session.downloads.onEnd]).catch(ignoreDialogOpen);
  if (download.state === 'completed') return requirePath(download);
  throw new TillerError('network_error', 'The address leads to a download that did not finish. Try again.');
}
