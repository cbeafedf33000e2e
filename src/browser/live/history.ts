import { ignoreCdpError } from '../../cdp/cdpSession';
import type { HistoryView } from '../../protocol/uiMessages';
import type { Tab } from '../tab';

/** Undefined if the tab is between two documents, or gone. */
export async function readHistory(tab: Tab): Promise<HistoryView | undefined> {
  const history = await tab.cdp.send('Page.getNavigationHistory').catch(ignoreCdpError);
  if (!history) return undefined;
  const { currentIndex, entries } = history;
  return { canGoBack: currentIndex > 0, canGoForward: currentIndex < entries.length - 1 };
}
