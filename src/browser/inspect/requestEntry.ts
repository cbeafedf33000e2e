import type { Protocol } from 'devtools-protocol';
import type { ErrorCode } from '../../protocol/errors';
import type { BoundedLog } from '../boundedLog';
import type { Stack } from './stack';

/** Repeated headers are one value, a line each. */
export type HeaderMap = Readonly<Record<string, string>>;

export interface StreamMessage {
  readonly id: number;
  readonly direction: 'sent' | 'received';
  readonly at: number;
  readonly text: string;
}

export interface RequestEntry {
  readonly id: number;
  readonly requestId: string;
  readonly method: string;
  readonly url: string;
  readonly type: Protocol.Network.ResourceType;
  readonly frameId: string | undefined;
  /** Milliseconds since 1970. */
  readonly startedAt: number;
  readonly initiator: { type: Protocol.Network.Initiator['type']; stack: Stack };
  readonly hasBody: boolean;
  /** As the page gave them. `sent` has those that the browser added, if the request reached the network. */
  requestHeaders: HeaderMap;
  /** As the page may see them. `received` has all. */
  responseHeaders?: HeaderMap;
  sent?: { headers: HeaderMap; withheldCookies: string[] } | undefined;
  /** The server's own status, which differs for a revalidated reply, and is known even if CORS hid the reply. */
  received?: { headers: HeaderMap; status: number; refusedCookies: string[] } | undefined;
  status?: number;
  statusText?: string;
  mimeType?: string;
  protocol?: string | undefined;
  timing?: Protocol.Network.ResourceTiming | undefined;
  /** In seconds on the browser's own clock, like `timing.requestTime`. */
  issuedAtTick?: number;
  endedAtTick?: number;
  servedBy?: 'cache' | 'service worker' | undefined;
  /** The body's size so far, once decoded. */
  bodyBytes: number;
  /** All that crossed the network, headers too. */
  transferredBytes?: number;
  /** The origin of the document that sent it. */
  senderOrigin?: string | undefined;
  /** Sent by `browser_fetch`, not by the page. */
  isAgents?: boolean;
  /** The ids of the hops before and after this one. */
  redirectedFrom?: number | undefined;
  redirectedTo?: number;
  /** Of a WebSocket or an event stream. */
  messages?: BoundedLog<StreamMessage>;
  /** When the reply's headers, or the latest piece of its body, arrived. */
  lastHeardAt?: number;
  /** Why there was no reply. */
  failure?: string;
  /** Set if the failure was the egress proxy's: `blocked_by_policy` is a refusal. */
  failureCode?: ErrorCode | undefined;
  /** The page or a navigation called it off, which is no fault. */
  cancelled?: boolean | undefined;
  /** Set once the request has ended, one way or another. */
  durationMs?: number;
}

export function requestHeadersOf(request: RequestEntry): HeaderMap {
  return request.sent?.headers ?? request.requestHeaders;
}

export function responseHeadersOf(request: RequestEntry): HeaderMap {
  return request.received?.headers ?? request.responseHeaders ?? {};
}

export function headerValue(headers: HeaderMap | undefined, lowerCaseName: string): string | undefined {
  return Object.entries(headers ?? {}).find(([name]) => name.toLowerCase() === lowerCaseName)?.[1];
}

export function sizeOfHeaders(headers: HeaderMap): number {
  return Object.entries(headers).reduce((size, [name, value]) => size + name.length + value.length, 0);
}

/** A later header takes the place of an earlier one, in whatever case each is written. */
export function mergeHeaders(...maps: HeaderMap[]): HeaderMap {
  const entries = maps.flatMap((map) => Object.entries(map));
  return Object.fromEntries(new Map(entries.map((entry) => [entry[0].toLowerCase(), entry])).values());
}

export function isDataRequest({ type }: RequestEntry): boolean {
  return type === 'Fetch' || type === 'XHR';
}
