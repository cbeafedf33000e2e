import { isUtf8 } from 'node:buffer';
import type * as Har from 'har-format';
import { phasesOf, totalOf } from '../../../browser/inspect/phases';
import { headerValue, requestHeadersOf, responseHeadersOf } from '../../../browser/inspect/requestEntry';
import type { HeaderMap, RequestEntry } from '../../../browser/inspect/requestEntry';
import type { Header } from '../../../protocol/uiViews';
import { headerList, isWholeBody } from '../../inspect/httpText';
import type { Body } from './requestBodies';

const CREDENTIAL_HEADER = /cookie|authorization|token|secret|api-?key|session|csrf|xsrf/i;
const HTTP_VERSIONS: Record<string, string | undefined> = { h2: 'HTTP/2.0', h3: 'HTTP/3.0' };
/** HAR's word for a size or a time that is not known. */
const UNKNOWN = -1;

export interface Exchange {
  entry: RequestEntry;
  sent: Body;
  received: Body;
}

export function harEntry({ entry, sent, received }: Exchange, withCredentials: boolean): Har.Entry {
  const listed = (headers: HeaderMap): Header[] =>
    headerList(headers).filter(({ name }) => withCredentials || !CREDENTIAL_HEADER.test(name));
  const [requestHeaders, responseHeaders] = [listed(requestHeadersOf(entry)), listed(responseHeadersOf(entry))];
  const { protocol = '' } = entry;
  const httpVersion = HTTP_VERSIONS[protocol] ?? protocol.toUpperCase();
  const phases = phasesOf(entry);
  const { blocked = UNKNOWN, dns = UNKNOWN, ssl, send = 0, wait = 0, receive = 0 } = phases;
  // HAR counts the TLS handshake as a part of connecting.
  const connect = phases.connect === undefined ? UNKNOWN : phases.connect + (ssl ?? 0);
  return {
    startedDateTime: new Date(entry.startedAt).toISOString(),
    time: totalOf(phases),
    request: {
      method: entry.method,
      url: harUrl(entry.url, withCredentials),
      httpVersion,
      cookies: valuesOf(requestHeaders, 'cookie').flatMap((value) => value.split('; ').map(cookieOf)),
      headers: requestHeaders,
      queryString: [...new URLSearchParams(/\?.*/s.exec(entry.url)?.[0])].map(([name, value]) => ({ name, value })),
      postData: entry.hasBody ? postDataOf(entry, sent) : undefined,
      headersSize: UNKNOWN,
      bodySize: entry.hasBody ? Number(headerValue(entry.sent?.headers, 'content-length') ?? UNKNOWN) : 0,
    },
    response: {
      status: entry.received?.status ?? entry.status ?? 0,
      statusText: entry.statusText ?? '',
      httpVersion,
      cookies: valuesOf(responseHeaders, 'set-cookie').map(setCookieOf),
      headers: responseHeaders,
      content: contentOf(entry, received),
      redirectURL: valuesOf(responseHeaders, 'location')[0] ?? '',
      headersSize: UNKNOWN,
      bodySize: entry.servedBy ? 0 : UNKNOWN,
      _transferSize: entry.transferredBytes,
    },
    cache: {},
    timings: { blocked, dns, connect, ssl: ssl ?? UNKNOWN, send, wait, receive },
    comment: entry.failure,
    _webSocketMessages: entry.messages?.after(0).map(({ direction, at, text }) => ({
      type: direction === 'sent' ? 'send' : 'receive',
      time: at / 1000,
      opcode: 1,
      data: text,
    })),
  };
}

/** A browser sends some characters bare that a URI may not hold, and strict readers of HAR refuse them. */
function harUrl(url: string, withCredentials: boolean): string {
  const [, scheme = '', user = '', host = '', rest = url] = /^(\w+:\/\/)([^/@]*@)?([^/]*)(.*)$/s.exec(url) ?? [];
  const escaped = rest.replace(/[^\w\-.~:/?@!$&'()*+,;=%]|%(?![\da-f]{2})/giu, encodeURIComponent);
  return `${scheme}${withCredentials ? user : ''}${host}${escaped}`;
}

function valuesOf(headers: Header[], wanted: string): string[] {
  return headers.filter(({ name }) => name.toLowerCase() === wanted).map(({ value }) => value);
}

function cookieOf(pair: string): Har.Cookie {
  const split = pair.indexOf('=');
  return { name: pair.slice(0, Math.max(split, 0)).trim(), value: pair.slice(split + 1).trim() };
}

function setCookieOf(line: string): Har.Cookie {
  const [pair = '', ...rest] = line.split(';');
  const attributes = new Map(rest.map(cookieOf).map(({ name, value }) => [(name || value).toLowerCase(), value]));
  const expiry = new Date(attributes.get('expires') ?? NaN);
  return {
    ...cookieOf(pair),
    path: attributes.get('path'),
    domain: attributes.get('domain'),
    expires: Number.isNaN(expiry.getTime()) ? undefined : expiry.toISOString(),
    httpOnly: attributes.has('httponly'),
    secure: attributes.has('secure'),
  };
}

function postDataOf(entry: RequestEntry, body: Body): Har.PostData {
  const mimeType = headerValue(requestHeadersOf(entry), 'content-type') ?? '';
  if ('reason' in body) return { mimeType, text: '', comment: body.reason };
  const { text, encoding } = encoded(body.content);
  // HAR has no field for the encoding of a request's body.
  const remarks = [encoding && 'The text is base64.', !isWholeBody(entry, body.content) && 'Files are left out.'];
  return { mimeType, text, comment: remarks.filter(Boolean).join(' ') || undefined };
}

function contentOf(entry: RequestEntry, body: Body): Har.Content {
  const mimeType = headerValue(responseHeadersOf(entry), 'content-type') ?? entry.mimeType ?? '';
  return { size: entry.bodyBytes, mimeType, ...('reason' in body ? { comment: body.reason } : encoded(body.content)) };
}

function encoded(content: Buffer | string): { text: string; encoding?: 'base64' } {
  if (typeof content === 'string' || isUtf8(content)) return { text: content.toString() };
  return { text: content.toString('base64'), encoding: 'base64' };
}
