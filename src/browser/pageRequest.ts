import type { RequestEntry } from './networkLog';
import type { Tab } from './tab';

/** Whether it asks for the tab's own page, and not for a frame's. */
export function isPageRequest({ targetId }: Tab, { type, frameId }: RequestEntry): boolean {
  return type === 'Document' && frameId === targetId;
}

export function lastPageRequest(tab: Tab): RequestEntry | undefined {
  return tab.network.requests.after(0).findLast((request) => isPageRequest(tab, request));
}

/** The HTTP status that the tab's last page came with. */
export function statusOfPage(tab: Tab): number | undefined {
  return lastPageRequest(tab)?.status;
}
