import { headerValue, requestHeadersOf, responseHeadersOf, type RequestEntry } from '../browser/inspect/requestEntry';
import type { Tab } from '../browser/tab';
import { mapUrlIn, type Served } from './served';

const SCRIPT_TYPES = new Set(['Script', 'Document', 'Other']);
const NOT_MODIFIED = 304;

/** The request that brought the text which an address had in the tab at some time. */
export function requestFor(tab: Tab, url: string, at: number): RequestEntry | undefined {
  const address = url.replace(/#.*/s, '');
  const fits = (request: RequestEntry): boolean =>
    request.url === address && request.startedAt <= at && SCRIPT_TYPES.has(request.type) && !request.cancelled;
  const requests = tab.network.requests.after(0).filter(fits);
  const last = requests.at(-1);
  if (last?.status !== NOT_MODIFIED) return last;
  // Such a reply has no body. It confirms the version that its request named.
  const version = headerValue(requestHeadersOf(last), 'if-none-match');
  const brought = (request: RequestEntry): boolean =>
    request.status === 200 && version !== undefined && headerValue(responseHeadersOf(request), 'etag') === version;
  return requests.findLast(brought) ?? last;
}

export async function readLogged(tab: Tab, request: RequestEntry): Promise<Served | undefined> {
  const content = request.durationMs === undefined ? undefined : await tab.network.bodies.received(request);
  if (!content?.length) return undefined;
  const [url, text] = [request.url, content.toString()];
  if (request.type === 'Document') return { url, text, kind: 'document' };
  const headers = { ...request.responseHeaders, ...responseHeadersOf(request) };
  const mapUrl = headerValue(headers, 'sourcemap') ?? headerValue(headers, 'x-sourcemap') ?? mapUrlIn(text);
  return { url, text, kind: 'file', mapUrl };
}
