import { closedEntries } from '../browser/approvals/closedContent';
import type { RequestEntry } from '../browser/networkLog';
import type { Tab } from '../browser/tab';
import { shorten } from '../protocol/shorten';
import type { Entry } from './entry';

const MAX_EXCEPTIONS = 5;
const MAX_REQUESTS = 20;
const MAX_TEXT_LENGTH = 500;
const PAGE_REQUESTS = new Set(['Document', 'Fetch', 'XHR']);

/** Notes a tab's exceptions and requests on the step that is `current` as they begin. */
export function watchEffects(tab: Tab, current: () => Entry | undefined): void {
  const causes = new WeakMap<RequestEntry, Entry>();
  tab.console.onEntry.on((logged) => {
    const { source, text } = logged;
    const exceptions = source === 'exception' && !closedEntries(tab)(logged) ? current()?.exceptions : undefined;
    const message = exceptions && shorten(text, MAX_TEXT_LENGTH);
    if (message && exceptions.length < MAX_EXCEPTIONS && !exceptions.includes(message)) exceptions.push(message);
  });
  tab.network.onStart.on((request) => {
    const step = current();
    if (step && !closedEntries(tab)(request)) causes.set(request, step);
  });
  const noteAnswer = (request: RequestEntry): void => {
    const { method, url, type, status = 0, cancelled, isAgents } = request;
    const requests = causes.get(request)?.requests;
    causes.delete(request);
    if (!requests || requests.length >= MAX_REQUESTS || isAgents || (status === 0 && cancelled)) return;
    const isMissingCode = (type === 'Script' || type === 'Stylesheet') && (status === 0 || status >= 400);
    if (PAGE_REQUESTS.has(type) || isMissingCode) requests.push({ method, url: shorten(url, MAX_TEXT_LENGTH), status });
  };
  tab.network.onResponse.on(noteAnswer);
  tab.network.onEnd.on(noteAnswer);
}
