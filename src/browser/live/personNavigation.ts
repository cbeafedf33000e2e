import { ignoreCdpError } from '../../cdp/cdpSession';
import { dismissDialog, explainErrorPage, type HistoryAction } from '../navigate';
import { ignoreDialogOpen, type Turn } from '../turn';

// Unlike an agent's navigation these wait for no page to settle, and leave the tab's notices for its agent.

/** Goes to a URL that policy has admitted. */
export async function openAddress(turn: Turn, url: URL): Promise<void> {
  await dismissDialog(turn);
  const { load } = turn.tab;
  const before = load.documentCount;
  const outcome = await turn.send('Page.navigate', { url: url.href }).catch(ignoreDialogOpen);
  // An abort is a download, or the person's own Stop or next address.
  if (!outcome?.errorText || outcome.errorText === 'net::ERR_ABORTED') return;
  await turn.until(() => load.documentCount !== before, turn.options.navigationTimeoutMs);
  throw explainErrorPage(turn, outcome.errorText);
}

export async function travel(turn: Turn, action: HistoryAction | 'stop'): Promise<void> {
  if (action === 'stop') {
    await turn.tab.cdp.send('Page.stopLoading').catch(ignoreCdpError);
    return;
  }
  await dismissDialog(turn);
  const going = action === 'reload' ? turn.send('Page.reload', {}) : step(turn, action === 'back' ? -1 : 1);
  await going.catch(ignoreDialogOpen);
}

async function step(turn: Turn, offset: number): Promise<void> {
  const { currentIndex, entries } = await turn.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + offset];
  if (entry) await turn.send('Page.navigateToHistoryEntry', { entryId: entry.id });
}
