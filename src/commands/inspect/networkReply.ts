import { hasFailed, type RequestEntry } from '../../browser/networkLog';
import type { Tab } from '../../browser/tab';
import { trailOfRequest } from '../../locate/faults';
import { TillerError } from '../../protocol/errors';
import { formatPlace } from '../../protocol/sourcePlace';
import type { Reply } from '../command';
import { includesText, listReply, shortUrl, type ListRequest } from './listing';

const TYPES = [
  'document',
  'fetch',
  'xhr',
  'script',
  'stylesheet',
  'image',
  'media',
  'font',
  'websocket',
  'eventsource',
];

export interface NetworkRequest extends ListRequest {
  method?: string | undefined;
  status?: string | undefined;
  type?: string | undefined;
}

export function networkReply(tab: Tab, request: NetworkRequest): Promise<Reply> {
  const method = request.method?.trim().toUpperCase();
  const hasStatus = statusFilter(request.status?.trim().toLowerCase());
  const hasType = typeFilter(request.type?.trim().toLowerCase());
  return listReply(tab, request, {
    log: tab.network.requests,
    noun: 'requests',
    timeOf: ({ startedAt }) => startedAt,
    matches: (entry) =>
      (method === undefined || entry.method === method) &&
      hasStatus(entry) &&
      hasType(entry) &&
      includesText(tab, request.find, entry.url, entry.failure),
    trailOf: (entry) => (hasFailed(entry) ? trailOfRequest(entry) : { stacks: [], at: entry.startedAt }),
    linesOf: (entries, places) =>
      entries.map((entry) => {
        const line = requestLine(tab, entry, shortUrl(tab, entry.url));
        const place = places.get(entry);
        return place ? `${line} at ${formatPlace({ ...place, code: undefined })}` : line;
      }),
    dataOf: requestData,
  });
}

function statusFilter(wanted: string | undefined): (entry: RequestEntry) => boolean {
  if (wanted === undefined) return () => true;
  if (wanted === 'failed') return hasFailed;
  if (wanted === 'pending') return ({ status, durationMs }) => status === undefined && durationMs === undefined;
  if (!/^[1-9](\d\d|xx)$/.test(wanted)) {
    throw new TillerError('invalid_input', 'status is a code such as 404, a class such as 5xx, failed or pending.');
  }
  return ({ status }) => String(status).startsWith(wanted.replace('xx', ''));
}

function typeFilter(wanted: string | undefined): (entry: RequestEntry) => boolean {
  if (wanted === undefined) return () => true;
  if (wanted === 'other') return ({ type }) => !TYPES.includes(type.toLowerCase());
  if (!TYPES.includes(wanted)) throw new TillerError('invalid_input', `type is one of ${TYPES.join(', ')} or other.`);
  // Which of the two a page uses for its data cannot be told from outside.
  const accepted = wanted === 'fetch' || wanted === 'xhr' ? ['fetch', 'xhr'] : [wanted];
  return ({ type }) => accepted.includes(type.toLowerCase());
}

export function requestLine(tab: Tab, entry: RequestEntry, address: string): string {
  const { id, method, type, bodyBytes, durationMs, servedBy, messages, redirectedTo } = entry;
  const facts = [
    type.toLowerCase(),
    bodyBytes > 0 && formatBytes(bodyBytes),
    messages && `${messages.lastId} messages`,
    durationMs !== undefined && `${durationMs} ms`,
    servedBy && `from ${servedBy}`,
    redirectedTo && `redirected to ${redirectedTo}`,
  ];
  return `${id} ${method} ${address} ${outcomeOf(tab, entry)} (${facts.filter(Boolean).join(', ')})`;
}

function outcomeOf(tab: Tab, { status, failure, failureCode, cancelled, startedAt }: RequestEntry): string {
  if (failure !== undefined && !cancelled) {
    const verdict = failureCode === 'blocked_by_policy' ? 'refused by policy' : 'failed';
    return `${status === undefined ? '' : `${status}, then `}${verdict}: ${failure}`;
  }
  if (status !== undefined) return String(status);
  // The browser may say no more of a request whose page has gone.
  return cancelled || startedAt < tab.load.committedAt ? 'cancelled' : 'pending';
}

function formatBytes(bytes: number): string {
  if (bytes < 10_000) return `${bytes} B`;
  return bytes < 10_000_000 ? `${Math.round(bytes / 1000)} kB` : `${Math.round(bytes / 1_000_000)} MB`;
}

export function requestData(entry: RequestEntry): object {
  const { id, method, url, type, status, mimeType, failure, failureCode, cancelled, servedBy } = entry;
  const { startedAt, durationMs, bodyBytes, transferredBytes, redirectedFrom, redirectedTo } = entry;
  const outcome = { status, mimeType, failure, failureCode, cancelled, servedBy, redirectedFrom, redirectedTo };
  return { id, method, url, type: type.toLowerCase(), ...outcome, startedAt, durationMs, bodyBytes, transferredBytes };
}
