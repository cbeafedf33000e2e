import * as z from 'zod';
import { refuseIfClosed } from '../browser/approvals/closedContent';
import { hostOf } from '../browser/approvals/siteAccess';
import type { Proposal } from '../browser/approvals/siteGuard';
import { Errands } from '../browser/errands';
import { sendRequest, type Exchange, type OutgoingRequest } from '../browser/fetch/sendRequest';
import { MAX_BODY_BYTES } from '../browser/inspect/bodies';
import {
  mergeHeaders,
  requestHeadersOf,
  responseHeadersOf,
  type HeaderMap,
  type RequestEntry,
} from '../browser/inspect/requestEntry';
import type { Tab } from '../browser/tab';
import type { Turn } from '../browser/turn';
import { TillerError } from '../protocol/errors';
import { recordOf } from '../recording/sessionRecord';
import { admitUrl } from './admit';
import { defineTabCommand, type Reply, type TabCall } from './command';
import { BROWSERS_HEADER, headerLinesInput, parseHeaders } from './headerInput';
import { bodyText, headerLines, isWholeBody, textOf } from './inspect/httpText';
import { entryOf } from './inspect/listing';
import { fetchOutput } from './outputs/stateOutputs';
import { continuedReply, pagedReply, paging } from './replies/pageReply';

const RELATIVE_URL = /^(\.{0,2}\/|\?)/;
/** Those of the browser's making, and those of its cache, which would turn the answer into an empty 304. */
const NOT_REPLAYED = /^(:.*|sec-.*|accept-encoding|priority|if-none-match|if-modified-since)$/i;
/** All that is replayed to another origin, since any other header may be a secret. */
const HARMLESS = /^(accept|content-type)$/i;
const SHOWN = /^(content-type|content-range|location|retry-after|www-authenticate|link)$/i;

const SAFE_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);

const input = {
  url: z.string().trim().optional(),
  id: z.int().optional(),
  method: z
    .string()
    .trim()
    .toUpperCase()
    .regex(/^[A-Z-]{1,30}$/, 'expected a method such as POST')
    .optional(),
  headers: headerLinesInput,
  body: z.string().max(MAX_BODY_BYTES).optional(),
  ...paging,
};
type Input = z.output<z.ZodObject<typeof input>>;

export const browserFetch = defineTabCommand({
  name: 'browser_fetch',
  title: 'Send a request',
  description:
    "HTTP request with the browser's cookies, free of CORS. id replays one from browser_inspect, with your changes.",
  effect: 'consequential',
  input,
  output: fetchOutput,
  async run(call, given) {
    const { turn } = call;
    const { maxChars, cursor } = given;
    if (cursor !== undefined) return continuedReply(turn.tab, cursor, { maxChars });
    const request = await requestOf(call, given);
    await allowRequest(turn, request);
    if (request.method !== 'GET') recordOf(turn.tab.session).noteUnrecorded('browser_fetch');
    return exchangeReply(turn.tab, await sendRequest(turn, await Errands.load(call.host), request), maxChars);
  },
});

async function requestOf(call: TabCall, given: Input): Promise<OutgoingRequest> {
  const { turn } = call;
  const captured = given.id === undefined ? undefined : entryOf(turn.tab.network.requests, given.id, 'request');
  if (captured) refuseIfClosed(turn.tab, captured, 'request');
  const url = await urlOf(call, given.url ?? captured?.url, captured?.url ?? turn.tab.url);
  const method = given.method ?? captured?.method ?? (given.body === undefined ? 'GET' : 'POST');
  if (/^(CONNECT|TRAC[EK])$/.test(method)) throw new TillerError('unsupported', `A browser cannot send ${method}.`);
  const takesBody = method !== 'GET' && method !== 'HEAD';
  if (given.body && !takesBody) throw new TillerError('invalid_input', `${method} takes no body. Give another method.`);

  const guessed: HeaderMap = given.body ? { 'Content-Type': likelyType(given.body) } : {};
  const replayed = captured ? replayedHeaders(captured, url) : {};
  const headers = mergeHeaders(guessed, replayed, parseHeaders(given.headers ?? []));
  if (!takesBody) return { url, method, headers, body: undefined };
  if (given.body !== undefined) return { url, method, headers, body: Buffer.from(given.body) };
  return { url, method, headers, body: captured?.hasBody ? await capturedBody(turn, captured) : undefined };
}

/** Returns once a request that may change something has the yes that it needs. */
export async function allowRequest({ guard }: Turn, request: OutgoingRequest): Promise<void> {
  if (!SAFE_METHODS.has(request.method)) await guard?.allow(proposalOf(request));
}

function proposalOf({ url, method, body }: OutgoingRequest): Proposal {
  const query = [...url.searchParams].map(([name, value]) => ({ name, value }));
  return {
    hosts: [hostOf(url.href)],
    consequence: method === 'DELETE' ? 'delete' : 'request',
    step: `${method} ${url.origin}${url.pathname}`,
    values: [...query, ...(body ? [{ name: 'Body', value: body.toString() }] : [])],
  };
}

async function urlOf(call: TabCall, typed: string | undefined, base: string): Promise<URL> {
  if (typed === undefined) throw new TillerError('invalid_input', 'Give a url, or the id of a request to replay.');
  const resolved = RELATIVE_URL.test(typed) ? URL.parse(typed, base) : null;
  const url = await admitUrl(call, resolved?.href ?? typed);
  if (url.protocol === 'about:') throw new TillerError('invalid_input', 'Give an http or https URL.');
  if (url.username === '' && url.password === '') return url;
  throw new TillerError('invalid_input', 'The URL holds credentials. Set them with browser_emulate instead.');
}

function likelyType(body: string): string {
  if (/^\s*[[{]/.test(body)) return 'application/json';
  return /^[^\s=&]+=\S*$/.test(body) ? 'application/x-www-form-urlencoded' : 'text/plain;charset=UTF-8';
}

function replayedHeaders(captured: RequestEntry, url: URL): HeaderMap {
  const isSameOrigin = new URL(captured.url).origin === url.origin;
  const isKept = (name: string): boolean =>
    isSameOrigin ? !BROWSERS_HEADER.test(name) && !NOT_REPLAYED.test(name) : HARMLESS.test(name);
  return Object.fromEntries(Object.entries(requestHeadersOf(captured)).filter(([name]) => isKept(name)));
}

async function capturedBody(turn: Turn, captured: RequestEntry): Promise<Buffer> {
  const content = await turn.run(() => turn.tab.network.bodies.sent(captured));
  if (content !== undefined && isWholeBody(captured, content)) return Buffer.from(content);
  throw new TillerError('not_found', `The body of request ${captured.id} was not kept whole. Give a body.`);
}

function exchangeReply(tab: Tab, { entry, body }: Exchange, maxChars: number | undefined): Reply {
  const { id, status = 0, url, redirectedFrom } = entry;
  const headers = responseHeadersOf(entry);
  const remarks = [`HTTP ${status}. browser_inspect has all headers under request ${id}.`];
  if (!body) remarks.push('It redirects to another origin, which is not followed. Fetch the location if you trust it.');
  const shown = Object.fromEntries(Object.entries(headers).filter(([name]) => SHOWN.test(name)));
  const head = [...(redirectedFrom === undefined ? [] : [`Redirected to ${url}`]), ...headerLines(shown)];
  const text = [head.join('\n'), body && bodyText(body, headers)].filter(Boolean).join('\n\n');
  const decoded = body && textOf(body, headers);
  const bodyBase64 = decoded === undefined ? body?.toString('base64') : undefined;
  const response = { id, status, url, headers, body: decoded, bodyBase64 };
  return pagedReply(tab, text, { maxChars, remarks, isSamePlace: true, data: { response } });
}
