import type { TabKey } from '../../../src/protocol/uiCommands';
import type { BrowserView, HistoryView, SessionView, TabView } from '../../../src/protocol/uiMessages';

export const BLANK_URL = 'about:blank';
export const TAKE_OVER_FIRST = 'take over to use this';

/** The tab on show, with all that the view knows of it. */
export interface Watched {
  key: TabKey;
  session: SessionView;
  tab: TabView;
  history: HistoryView;
}

export function findWatched({ sessions, watched }: BrowserView): Watched | undefined {
  const session = sessions.find(({ id }) => id === watched?.session);
  const tab = session?.tabs.find(({ id }) => id === watched?.tab);
  if (!watched || !session || !tab) return undefined;
  return { key: { session: session.id, tab: tab.id }, session, tab, history: watched };
}

export function titleOf({ title, url }: TabView): string {
  if (title && title !== BLANK_URL) return title;
  return url === BLANK_URL ? 'New Tab' : url;
}

/** The tab is an agent's, and the person has not taken it over. */
export function isWatchOnly(watched: Watched | undefined): boolean {
  return watched?.tab.control.mode === 'watching';
}
