import { phasesOf, totalOf } from '../../../browser/inspect/phases';
import { requestHeadersOf, responseHeadersOf } from '../../../browser/inspect/requestEntry';
import type { HeaderMap, RequestEntry } from '../../../browser/inspect/requestEntry';
import type { Tab } from '../../../browser/tab';
import type { Turn } from '../../../browser/turn';
import { placesOfStack } from '../../../locate/scriptPlaces';
import { shorten } from '../../../protocol/shorten';
import type { BodyView, RequestDetails, RequestRow } from '../../../protocol/uiViews';
import { headerList, textOf } from '../../inspect/httpText';
import { stackView } from './messageViews';
import { receivedBody, sentBody, type Body } from './requestBodies';

const MAX_ROW_URL = 1000;
const MAX_BODY_CHARS = 200_000;

export function requestRow(tab: Tab, entry: RequestEntry): RequestRow {
  const { id, method, status, servedBy, startedAt } = entry;
  const phases = phasesOf(entry);
  return {
    id,
    method: shorten(method, MAX_ROW_URL),
    url: shorten(entry.url, MAX_ROW_URL),
    type: entry.type.toLowerCase(),
    state: stateOf(tab, entry),
    status,
    reason: entry.cancelled ? undefined : entry.failure,
    servedBy,
    bytes: entry.bodyBytes,
    startedAt,
    waitMs: status === undefined ? undefined : totalOf({ ...phases, receive: 0 }),
    durationMs: entry.durationMs === undefined ? undefined : totalOf(phases),
    messageCount: entry.messages?.lastId,
  };
}

function stateOf(
  tab: Tab,
  { status, failure, failureCode, cancelled, startedAt, type }: RequestEntry,
): RequestRow['state'] {
  if (failure !== undefined && !cancelled) return failureCode === 'blocked_by_policy' ? 'refused' : 'failed';
  if (status !== undefined) return 'answered';
  // The browser may say no more of a request whose page has gone.
  return cancelled || (startedAt < tab.load.committedAt && type !== 'Document') ? 'cancelled' : 'pending';
}

export async function requestDetails(turn: Turn, entry: RequestEntry): Promise<RequestDetails> {
  const { url, statusText = '', protocol, initiator, messages } = entry;
  const [sent, received, places] = await Promise.all([
    sentBody(turn, entry),
    receivedBody(turn, entry),
    placesOfStack(turn.tab, initiator.stack, { at: entry.startedAt }),
  ]);
  return {
    url,
    statusText,
    protocol,
    initiator: initiatorOf(entry),
    stack: stackView(places),
    request: {
      headers: headerList(requestHeadersOf(entry)),
      blockedCookies: entry.sent?.withheldCookies ?? [],
      body: bodyView(sent, requestHeadersOf(entry)),
    },
    response: {
      headers: headerList(responseHeadersOf(entry)),
      blockedCookies: entry.received?.refusedCookies ?? [],
      body: bodyView(received, { ...entry.responseHeaders, ...responseHeadersOf(entry) }),
    },
    phases: phasesOf(entry),
    messages: messages && { kept: messages.after(0), dropped: messages.dropped },
  };
}

function initiatorOf({ isAgents, redirectedFrom, initiator }: RequestEntry): string {
  if (isAgents) return 'an agent, with browser_fetch';
  return redirectedFrom === undefined ? initiator.type : 'redirect';
}

function bodyView(body: Body, headers: HeaderMap): BodyView {
  if ('reason' in body) return { kind: 'absent', reason: body.reason };
  if (body.content.length === 0) return { kind: 'absent', reason: 'The body is empty.' };
  const text = textOf(body.content, headers);
  if (text === undefined) return { kind: 'binary', bytes: Buffer.byteLength(body.content) };
  return { kind: 'text', text: text.slice(0, MAX_BODY_CHARS), omittedChars: Math.max(text.length - MAX_BODY_CHARS, 0) };
}
