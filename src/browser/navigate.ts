import { ignoreCdpError } from '../cdp/cdpSession';
import { TillerError } from '../protocol/errors';
import { addressForAgents } from './approvals/closedContent';
import { guardNavigation } from './approvals/guardNavigation';
import type { LoadStage } from './loadState';
import { connectionFailureOf, lastPageRequest } from './pageRequest';
import { Settler } from './settler';
import { prepareToLeave } from './stopStuckScript';
import { ignoreDialogOpen, type Turn } from './turn';

export type HistoryAction = 'back' | 'forward' | 'reload';

/** How long a command that was accepted may take to show as a navigation. */
const START_LIMIT_MS = 1000;

/**
 * Goes to a URL that policy has admitted, or through the history. Without `waitUntil` it waits for the markup and
 * then, under a cap, for the requests that the page makes. A page that is not loaded by then is no error.
 */
export async function navigate(turn: Turn, where: URL | HistoryAction, waitUntil?: LoadStage): Promise<void> {
  const { tab } = turn;
  const { load } = tab;
  await guardNavigation(turn, where);
  await dismissDialog(turn);
  await prepareToLeave(tab);
  const settler = new Settler(turn);
  try {
    await (where instanceof URL ? goTo(turn, where) : travel(turn, where));
    if (waitUntil) await turn.until(() => load.hasReached(waitUntil), turn.options.navigationTimeoutMs);
    else await settler.settle();
  } catch (error) {
    ignoreDialogOpen(error);
  } finally {
    settler.close();
  }
  turn.guard?.requireOpenTab();
  if (load.isErrorPage && !tab.dialog && !tab.notices.has('download')) throw explainErrorPage(turn);
}

/** Why the tab shows Chromium's error page. */
export function explainErrorPage({ tab }: Turn, errorText?: string): TillerError {
  const request = lastPageRequest(tab);
  const url = request?.url ?? tab.url;
  const refusal = connectionFailureOf(tab);
  if (refusal?.code === 'blocked_by_policy') return refusal;
  if (request?.status === 401 || (errorText ?? request?.failure)?.includes('ERR_INVALID_AUTH_CREDENTIALS')) {
    const next = 'Give credentials with browser_emulate, then navigate again.';
    return new TillerError('navigation_failed', `${url} asks for a user name and password (HTTP 401). ${next}`);
  }
  const cause = request?.status
    ? `HTTP ${request.status} with no content`
    : (refusal?.message ?? errorText ?? request?.failure);
  return new TillerError('navigation_failed', `Could not open ${url}: ${cause ?? 'the browser shows its error page'}`);
}

/** Leaving a page answers its dialog with no, as it does for a person. */
export async function dismissDialog(turn: Turn): Promise<void> {
  if (!turn.tab.dialog) return;
  await turn.tab.cdp.send('Page.handleJavaScriptDialog', { accept: false }).catch(ignoreCdpError);
}

async function goTo(turn: Turn, url: URL): Promise<void> {
  const { load, notices } = turn.tab;
  const before = load.documentCount;
  const { errorText, loaderId, isDownload } = await turn.send('Page.navigate', { url: url.href });
  if (isDownload) {
    await turn.until(() => notices.has('download'), START_LIMIT_MS, [turn.tab.session.downloads.onStart]);
    return;
  }
  if (errorText === 'net::ERR_ABORTED') {
    const cause = 'the server sent no content, or another navigation took its place';
    throw new TillerError(
      'navigation_failed',
      `Could not open ${url.href}: ${cause}. The tab is still on ${addressForAgents(turn.tab)}.`,
    );
  }
  // The reply comes before the new document is announced. A jump within the page has no loader.
  if (loaderId) await turn.until(() => load.documentCount !== before, turn.options.navigationTimeoutMs);
  if (!errorText) return;
  notices.take('failedRequest');
  throw explainErrorPage(turn, errorText);
}

async function travel(turn: Turn, action: HistoryAction): Promise<void> {
  const { load } = turn.tab;
  const before = { url: load.url, documentCount: load.documentCount };
  if (action === 'reload') {
    await turn.send('Page.reload', {});
  } else {
    const { currentIndex, entries } = await turn.send('Page.getNavigationHistory');
    const entry = entries[currentIndex + (action === 'back' ? -1 : 1)];
    if (!entry) throw new TillerError('navigation_failed', `This tab has no page to go ${action} to. Give a url.`);
    await turn.send('Page.navigateToHistoryEntry', { entryId: entry.id });
  }
  const hasBegun = (): boolean =>
    load.pending !== undefined || load.url !== before.url || load.documentCount !== before.documentCount;
  await turn.until(hasBegun, START_LIMIT_MS);
}
