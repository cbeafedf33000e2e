import type { TillerError } from '../protocol/errors';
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

/** Why Tiller made no connection for the tab's last page, if it made none. Chromium's error page cannot say. */
export function connectionFailureOf(tab: Tab): TillerError | undefined {
  const request = lastPageRequest(tab);
  return request?.status ? undefined : tab.session.proxy.failureFor(request?.url ?? tab.url);
}

/** The refusal that the tab's error page stands for. */
export function refusalShownBy(tab: Tab): TillerError | undefined {
  const failure = tab.load.isErrorPage ? connectionFailureOf(tab) : undefined;
  return failure?.code === 'blocked_by_policy' ? failure : undefined;
}
