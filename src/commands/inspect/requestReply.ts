import { refuseIfClosed } from '../../browser/approvals/closedContent';
import type { Content } from '../../browser/inspect/bodies';
import { requestHeadersOf, responseHeadersOf, type HeaderMap } from '../../browser/inspect/requestEntry';
import type { RequestEntry } from '../../browser/networkLog';
import type { Tab } from '../../browser/tab';
import { ignoreDialogOpen, tabWithDialog, type Turn } from '../../browser/turn';
import { placesOfStack } from '../../locate/scriptPlaces';
import { MASK } from '../../policy/typedPattern';
import type { Reply } from '../command';
import { bodyText, headerLines } from './httpText';
import { entryOf, entryReply, refuseIfHeldAt } from './listing';
import { requestData, requestLine } from './networkReply';
import { stackLines } from './stackLines';

const INITIATOR_FRAMES = 5;

/** One request whole: who sent it, and the headers and body of both sides. */
export async function requestReply(turn: Turn, id: number, maxChars?: number): Promise<Reply> {
  const { tab } = turn;
  const entry = entryOf(tab.network.requests, id, 'request');
  refuseIfHeldAt(tab, entry.startedAt, 'request');
  refuseIfClosed(tab, entry, 'request');
  const { initiator, redirectedFrom, timing, protocol } = entry;
  const places = await placesOfStack(tab, initiator.stack, { at: entry.startedAt });
  const lines = [
    requestLine(tab, entry, entry.url),
    redirectedFrom === undefined ? `Initiator: ${initiator.type}` : `Redirected from ${redirectedFrom}`,
    ...stackLines(places, INITIATOR_FRAMES),
    ...(await requestPart(turn, entry)),
    ...(await responsePart(turn, entry)),
  ];
  const headers = { requestHeaders: requestHeadersOf(entry), responseHeaders: responseHeadersOf(entry) };
  const request = { ...requestData(entry), ...headers, initiator, places, timing, protocol };
  return entryReply(tab, lines, { request }, maxChars);
}

async function requestPart(turn: Turn, entry: RequestEntry): Promise<string[]> {
  const headers = requestHeadersOf(entry);
  const isComplete = entry.sent !== undefined || entry.type === 'WebSocket';
  const lines = ['', `# Request${isComplete ? '' : ' (headers as the page gave them)'}`, ...headerLines(headers)];
  lines.push(...cookieLines('Cookies withheld', entry.sent?.withheldCookies));
  if (!entry.hasBody) return lines;
  return [...lines, '', await readBody(turn, headers, () => turn.tab.network.bodies.sent(entry))];
}

async function responsePart(turn: Turn, entry: RequestEntry): Promise<string[]> {
  const status = entry.received?.status ?? entry.status;
  if (status === undefined) return [];
  const headers = responseHeadersOf(entry);
  const lines = ['', `# Response ${status}`, ...headerLines(headers)];
  lines.push(...cookieLines('Cookies refused', entry.received?.refusedCookies));
  if (entry.messages) return [...lines, '', ...messageLines(turn.tab, entry.messages)];
  const hasNoBody = entry.type === 'WebSocket' || entry.redirectedTo !== undefined || entry.status === undefined;
  if (hasNoBody) return lines;
  const read = (): Promise<Content | undefined> => turn.tab.network.bodies.received(entry);
  const isArriving = entry.durationMs === undefined;
  return [...lines, '', await readBody(turn, { ...entry.responseHeaders, ...headers }, read, isArriving)];
}

async function readBody(
  turn: Turn,
  headers: HeaderMap,
  read: () => Promise<Content | undefined>,
  isArriving = false,
): Promise<string> {
  const content = await turn.run(read).catch(ignoreDialogOpen);
  const caveat = isArriving ? '\n(the page has not read the body to its end, so there may be more)' : '';
  if (content !== undefined) return bodyText(content, headers) + caveat;
  if (tabWithDialog(turn.tab)) return '(the body cannot be read while a dialog is open)';
  if (isArriving) return '(the body has not all arrived)';
  return '(the body was not kept: it was too large, made way for newer ones, or never reached the page)';
}

function cookieLines(label: string, cookies: string[] = []): string[] {
  return cookies.length > 0 ? [`(${label}: ${cookies.join('; ')})`] : [];
}

function messageLines(tab: Tab, messages: NonNullable<RequestEntry['messages']>): string[] {
  const lines = messages
    .after(0)
    .map(({ direction, text, at }) => `${direction}: ${tab.session.control.wasHeldAt(tab, at) ? MASK : text}`);
  return messages.dropped > 0 ? [`(the oldest ${messages.dropped} messages were dropped)`, ...lines] : lines;
}
