import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/cdpSession';
import { Emitter } from '../protocol/emitter';
import type { TillerError } from '../protocol/errors';
import { BoundedLog } from './boundedLog';
import { Bodies, BROWSER_BUFFER, keepBodiesInBrowser, MAX_COPY_BYTES } from './inspect/bodies';
import { keptText } from './inspect/keptText';
import { sizeOfHeaders, type RequestEntry, type StreamMessage } from './inspect/requestEntry';
import { sizeOfStack, stackOf } from './inspect/stack';
import { WireHeaders } from './inspect/wireHeaders';

export type { RequestEntry };

const MAX_REQUESTS = 10_000;
const MAX_SIZE = 48_000_000;
const MAX_MESSAGES = 200;
const MAX_MESSAGE_LENGTH = 4000;
const TEXT_OPCODE = 1;

type Start = Pick<RequestEntry, 'requestId' | 'method' | 'url' | 'type' | 'frameId' | 'hasBody' | 'requestHeaders'>;
type Outcome = Pick<RequestEntry, 'failure' | 'failureCode' | 'cancelled' | 'transferredBytes' | 'endedAtTick'>;

/** The requests of one tab, its frames and its workers. */
export class NetworkLog {
  readonly requests = new BoundedLog<RequestEntry>(MAX_REQUESTS, MAX_SIZE);
  readonly bodies: Bodies;
  readonly onStart = new Emitter<RequestEntry>();
  readonly onResponse = new Emitter<RequestEntry>();
  readonly onEnd = new Emitter<RequestEntry>();
  /** The payload is whole, and is decoded only if it is asked for. */
  readonly onMessageSent = new Emitter<{ entry: RequestEntry; payload: () => string }>();
  readonly #inFlight = new Map<string, RequestEntry>();
  readonly #wireHeaders = new WireHeaders((request, size) => this.requests.charge(request, size));
  readonly #tabCdp: CdpSession;
  readonly #explain: (url: string) => TillerError | undefined;

  /** `explain` gives the egress proxy's reason for a failure, of which Chromium knows only that the proxy said no. */
  constructor(tabCdp: CdpSession, explain: (url: string) => TillerError | undefined) {
    this.bodies = new Bodies(tabCdp);
    this.#tabCdp = tabCdp;
    this.#explain = explain;
    this.#wireHeaders.onSent.on((request) => {
      if (request.durationMs !== undefined) this.bodies.copySent(request);
    });
  }

  watch(cdp: CdpSession): Promise<unknown> {
    this.#watchRequests(cdp);
    this.#watchSockets(cdp);
    this.#wireHeaders.watch(cdp);
    const enabled = cdp.send('Network.enable', { ...BROWSER_BUFFER, maxPostDataSize: MAX_COPY_BYTES });
    if (cdp === this.#tabCdp) keepBodiesInBrowser(cdp);
    return enabled;
  }

  /** Ends a request, if it is still open, whose page is about to close. */
  abandon({ requestId }: RequestEntry): void {
    this.#end(requestId, { failure: 'net::ERR_ABORTED', cancelled: true });
  }

  #watchRequests(cdp: CdpSession): void {
    cdp.on('Network.requestWillBeSent', (event) => this.#startRequest(cdp, event));
    cdp.on('Network.requestServedFromCache', ({ requestId }) => {
      this.#update(requestId, (entry) => (entry.servedBy = 'cache'));
    });
    cdp.on('Network.responseReceived', ({ requestId, response, hasExtraInfo }) => {
      this.#update(requestId, (entry) => {
        this.#noteResponse(entry, response, hasExtraInfo);
        this.onResponse.emit(entry);
      });
    });
    cdp.on('Network.dataReceived', ({ requestId, dataLength }) => {
      this.#update(requestId, (entry) => {
        entry.lastHeardAt = Date.now();
        entry.bodyBytes += dataLength;
      });
    });
    cdp.on('Network.eventSourceMessageReceived', ({ requestId, eventName, data }) => {
      this.#addMessage(requestId, 'received', `${eventName}: ${data}`);
    });
    cdp.on('Network.loadingFinished', (event) => {
      this.#end(event.requestId, { transferredBytes: event.encodedDataLength, endedAtTick: event.timestamp });
    });
    cdp.on('Network.loadingFailed', ({ requestId, errorText, canceled, corsErrorStatus, blockedReason, timestamp }) => {
      this.#update(requestId, (entry) => (entry.endedAtTick = timestamp));
      // The "inspector" is one of Tiller's own checks, whose reason the proxy has been told.
      const blockedBy = blockedReason === 'inspector' ? undefined : blockedReason;
      const browserReason = corsErrorStatus ? `CORS: ${corsErrorStatus.corsError}` : blockedBy;
      if (browserReason || canceled) this.#end(requestId, { failure: browserReason ?? errorText, cancelled: canceled });
      else this.#fail(requestId, errorText);
    });
  }

  #watchSockets(cdp: CdpSession): void {
    cdp.on('Network.webSocketCreated', ({ requestId, url, initiator }) => {
      const facts = { requestId, url, method: 'GET', frameId: undefined, hasBody: false, requestHeaders: {} };
      this.onStart.emit(this.#add({ ...facts, type: 'WebSocket' }, initiator));
    });
    cdp.on('Network.webSocketHandshakeResponseReceived', ({ requestId, response }) => {
      const { status, statusText, headers, requestHeaders = {} } = response;
      this.#update(requestId, (entry) => {
        Object.assign(entry, { status, statusText, requestHeaders, responseHeaders: headers });
        this.requests.charge(entry, sizeOfHeaders(headers) + sizeOfHeaders(requestHeaders));
        this.onResponse.emit(entry);
      });
    });
    cdp.on('Network.webSocketFrameSent', ({ requestId, response }) => {
      this.#addMessage(requestId, 'sent', textOfFrame(response));
      const { opcode, payloadData } = response;
      const payload = (): string =>
        opcode === TEXT_OPCODE ? payloadData : Buffer.from(payloadData, 'base64').toString();
      this.#update(requestId, (entry) => this.onMessageSent.emit({ entry, payload }));
    });
    cdp.on('Network.webSocketFrameReceived', ({ requestId, response }) => {
      this.#addMessage(requestId, 'received', textOfFrame(response));
    });
    cdp.on('Network.webSocketFrameError', ({ requestId, errorMessage }) => this.#fail(requestId, errorMessage));
    cdp.on('Network.webSocketClosed', ({ requestId }) => this.#end(requestId));
  }

  #startRequest(cdp: CdpSession, event: Protocol.Network.RequestWillBeSentEvent): void {
    const { requestId, request, type = 'Other', frameId, redirectResponse } = event;
    const { method, url, headers: requestHeaders, hasPostData: hasBody = false } = request;
    if (url.startsWith('data:')) return;
    // Each hop of a redirect keeps the request id.
    const lastHop = redirectResponse && this.#inFlight.get(requestId);
    if (lastHop) {
      this.#noteResponse(lastHop, redirectResponse, event.redirectHasExtraInfo);
      lastHop.redirectedTo = this.requests.lastId + 1;
      this.#end(requestId, { transferredBytes: redirectResponse.encodedDataLength, endedAtTick: event.timestamp });
    }
    const entry = this.#add({ requestId, method, url, type, frameId, hasBody, requestHeaders }, event.initiator);
    entry.issuedAtTick = event.timestamp;
    entry.senderOrigin = URL.parse(event.documentURL)?.origin;
    entry.redirectedFrom = lastHop?.id;
    this.#wireHeaders.expect(entry);
    this.bodies.noteStart(entry, cdp, request);
    this.onStart.emit(entry);
  }

  #add(start: Start, cause: Protocol.Network.Initiator | undefined): RequestEntry {
    const initiator = { type: cause?.type ?? 'other', stack: stackOf(cause?.stack, cause) };
    const entry = this.requests.add((id) => ({ ...start, id, initiator, startedAt: Date.now(), bodyBytes: 0 }));
    this.requests.charge(entry, start.url.length + sizeOfHeaders(start.requestHeaders) + sizeOfStack(initiator.stack));
    this.#inFlight.set(start.requestId, entry);
    // A request of a document that has gone may never be heard of again.
    for (const oldest of this.#inFlight.values()) {
      if (this.requests.get(oldest.id)) break;
      this.#inFlight.delete(oldest.requestId);
    }
    return entry;
  }

  #noteResponse(entry: RequestEntry, response: Protocol.Network.Response, hasWireHeaders: boolean): void {
    const { status, statusText, mimeType, protocol, timing, headers: responseHeaders } = response;
    Object.assign(entry, { status, statusText, mimeType, protocol, timing, responseHeaders, lastHeardAt: Date.now() });
    if (response.fromServiceWorker) entry.servedBy = 'service worker';
    else if (response.fromDiskCache || response.fromPrefetchCache) entry.servedBy = 'cache';
    if (!hasWireHeaders) this.#wireHeaders.exempt(entry);
    this.requests.charge(entry, sizeOfHeaders(responseHeaders));
  }

  #addMessage(requestId: string, direction: StreamMessage['direction'], whole: string): void {
    this.#update(requestId, (entry) => {
      const messages = (entry.messages ??= new BoundedLog(MAX_MESSAGES));
      const text = keptText(whole, MAX_MESSAGE_LENGTH);
      const displaced = messages.get(messages.lastId + 1 - MAX_MESSAGES);
      messages.add((id) => ({ id, direction, text, at: Date.now() }));
      this.requests.charge(entry, text.length - (displaced?.text.length ?? 0));
    });
  }

  #fail(requestId: string, errorText: string): void {
    this.#update(requestId, ({ url }) => {
      // While the tab is offline the proxy is not asked, and what it last said is beside the point.
      const egressError = errorText.includes('ERR_INTERNET_DISCONNECTED') ? undefined : this.#explain(url);
      this.#end(requestId, { failure: egressError?.message ?? errorText, failureCode: egressError?.code });
    });
  }

  #end(requestId: string, outcome: Outcome = {}): void {
    this.#update(requestId, (entry) => {
      this.#inFlight.delete(requestId);
      Object.assign(entry, outcome, { durationMs: Date.now() - entry.startedAt });
      this.bodies.noteEnd(entry);
      this.onEnd.emit(entry);
    });
  }

  #update(requestId: string, change: (entry: RequestEntry) => unknown): void {
    const entry = this.#inFlight.get(requestId);
    if (entry) change(entry);
  }
}

function textOfFrame({ opcode, payloadData }: Protocol.Network.WebSocketFrame): string {
  return opcode === TEXT_OPCODE ? payloadData : `(binary, ${Buffer.byteLength(payloadData, 'base64')} bytes)`;
}

export function hasFailed(request: RequestEntry): boolean {
  return (request.status ?? 0) >= 400 || (request.failure !== undefined && !request.cancelled);
}
