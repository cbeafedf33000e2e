import { isUtf8 } from 'node:buffer';
import { validateHeaderName, validateHeaderValue, type IncomingMessage, type ServerResponse } from 'node:http';
import { TillerError } from '../../protocol/errors';
import { MAX_PROXY_REQUEST_BYTES, PROXY_MODES, PROXY_WAITS, TAB_COOKIE, type ProxyReply } from '../../protocol/proxy';
import { MAX_TIMER_MS } from '../../protocol/timerLimit';
import { readBody } from '../http/json';

const HOP_BY_HOP = 'connection|keep-alive|te|trailer|transfer-encoding|upgrade|content-length|proxy-.*|x-tiller-.*';
/** The browser writes these as its own. */
const NOT_TO_SITE = new RegExp(`^(${HOP_BY_HOP}|host|cookie2?|user-agent|accept-encoding|expect|sec-.*)$`);
/** The body has been decoded, and the rest would send a client around the proxy or pin it to the local authority. */
const NOT_TO_CLIENT = new RegExp(`^(${HOP_BY_HOP}|content-encoding|alt-svc|strict-transport-security)$`);
const UNIT_MS: Record<string, number> = { '': 1, ms: 1, s: 1000 };

/** The input of the proxy command. */
export async function inputOf(request: IncomingMessage, url: URL): Promise<object> {
  const given = (name: string): string | undefined =>
    textOf(request.headers[name]?.toString() ?? '').trim() || undefined;
  const choice = (name: string, choices: readonly string[]): string | undefined => {
    const word = given(name.toLowerCase())?.toLowerCase();
    if (word === undefined || choices.includes(word)) return word;
    throw new TillerError('invalid_input', `${name} takes one of ${choices.join(', ')}.`);
  };
  const ofThisHop =
    given('connection')
      ?.toLowerCase()
      .split(/\s*,\s*/) ?? [];
  const isForSite = (name: string): boolean =>
    !NOT_TO_SITE.test(name) && !ofThisHop.includes(name) && !(name === 'accept' && given(name) === '*/*');
  const cookies = (given('cookie') ?? '').split(';').flatMap((pair) => {
    const [, name, value = ''] = /^\s*([^=]+?)\s*=(.*)$/.exec(pair) ?? [];
    return name === undefined ? [] : [{ name, value: value.trim() }];
  });
  const body = await readBody(request, MAX_PROXY_REQUEST_BYTES);
  return {
    url: url.href,
    method: request.method,
    headers: Object.fromEntries(
      Object.keys(request.headers)
        .filter(isForSite)
        .map((name) => [name, given(name) ?? '']),
    ),
    cookies: cookies.filter(({ name }) => name !== TAB_COOKIE),
    base64: body.length > 0 ? body.toString('base64') : undefined,
    mode: choice('X-Tiller-Mode', PROXY_MODES),
    wait: choice('X-Tiller-Wait', PROXY_WAITS),
    timeoutMs: millisecondsOf(given('x-tiller-timeout')),
    tabId: given('x-tiller-tab-id'),
    lastTabId: cookies.find(({ name }) => name === TAB_COOKIE)?.value,
  };
}

/**
 * Chromium takes a header as text, so its bytes cannot just pass. HTTP names no encoding for them: curl sends UTF-8,
 * and Python and Node send Latin-1, which is also how Node has read them.
 */
function textOf(value: string): string {
  const bytes = Buffer.from(value, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : value;
}

function millisecondsOf(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const [, count, unit = ''] = /^(\d{1,7}(?:\.\d+)?)\s*(ms|s)?$/i.exec(text) ?? [];
  const ms = Math.round(Number(count) * (UNIT_MS[unit.toLowerCase()] ?? NaN));
  if (ms >= 1 && ms <= MAX_TIMER_MS) return ms;
  throw new TillerError('invalid_input', 'X-Tiller-Timeout takes milliseconds, or a time such as 20s.');
}

export function sendReply(response: ServerResponse, { status, headers, base64, finalUrl, tabId }: ProxyReply): void {
  const isTabCookie = (name: string, value: string): boolean =>
    name === 'set-cookie' && value.startsWith(`${TAB_COOKIE}=`);
  for (const [name, value] of headers) {
    if (!NOT_TO_CLIENT.test(name) && !isTabCookie(name, value)) appendIfValid(response, name, value);
  }
  response.appendHeader('set-cookie', `${TAB_COOKIE}=${tabId}; Path=/; HttpOnly`);
  response.setHeader('X-Tiller-Tab-ID', tabId);
  appendIfValid(response, 'X-Tiller-Final-URL', finalUrl);
  const body = Buffer.from(base64, 'base64');
  const length = response.req.method === 'HEAD' && body.length === 0 ? statedLength(headers) : String(body.length);
  if (length && status !== 204 && status !== 304) response.setHeader('content-length', length);
  response.writeHead(status).end(body);
}

/** An encoded body's is not the length that a GET would bring. */
function statedLength(headers: ProxyReply['headers']): string | undefined {
  const stated = new Map(headers);
  return stated.has('content-encoding') ? undefined : /^\d+$/.exec(stated.get('content-length') ?? '')?.[0];
}

/** Chromium takes headers that Node would not send, and gives their bytes as UTF-8. */
function appendIfValid(response: ServerResponse, name: string, text: string): void {
  const value = Buffer.from(text).toString('latin1');
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  } catch {
    return;
  }
  response.appendHeader(name, value);
}
