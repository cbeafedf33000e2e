import { followAsyncStacks } from './inspect/asyncStacks';
import { isDevelopmentUrl } from './inspect/isDevelopmentUrl';
import { isDataRequest } from './inspect/requestEntry';
import { hasFailed, type RequestEntry } from './networkLog';
import type { Tab } from './tab';

/** Turns what goes wrong in a tab into notices, but for what happens while a person holds it. */
export function watchFaults(tab: Tab): void {
  const { session, notices, network } = tab;
  followAsyncStacks(tab.cdp, tab.targetId, (url) => isDevelopmentUrl(session, url));
  tab.console.onEntry.on((entry) => {
    if (entry.level !== 'error' || entry.source === 'browser' || session.control.holdOn(tab)) return;
    if (entry.source === 'exception') notices.add({ kind: 'exception', entry });
    else if (isDevelopmentUrl(session, tab.url)) notices.add({ kind: 'consoleError', entry });
  });

  const told = new WeakSet<RequestEntry>();
  const tellIfFailed = (request: RequestEntry): void => {
    if (!hasFailed(request) || request.isAgents || told.has(request)) return;
    // Chromium asks every site for an icon, which is not the page's doing.
    const isIconProbe = request.type === 'Other' && request.url.endsWith('/favicon.ico');
    if (isIconProbe || session.control.wasHeldAt(tab, request.startedAt)) return;
    told.add(request);
    notices.add({ kind: 'failedRequest', request });
  };
  network.onEnd.on(tellIfFailed);
  // A page seldom reads the body of a refusal, and such a request ends late or never.
  network.onResponse.on((request) => {
    if (isDataRequest(request)) tellIfFailed(request);
  });
}
