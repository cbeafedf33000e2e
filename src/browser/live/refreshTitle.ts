import { ignoreCdpError } from '../../cdp/cdpSession';
import type { Tab } from '../tab';

/** Chromium announces a tab's title as it navigates, and not when the page sets one. Asking runs nothing in the page. */
export async function refreshTitle(tab: Tab): Promise<void> {
  const history = await tab.cdp.send('Page.getNavigationHistory').catch(ignoreCdpError);
  const entry = history?.entries[history.currentIndex];
  if (entry) tab.setTitle(entry.title);
}
