import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/cdpSession';
import { Emitter } from '../protocol/emitter';
import type { TillerError } from '../protocol/errors';
import { BoundedLog } from './boundedLog';

const MAX_REQUESTS = 10_000;

export interface RequestEntry {
  readonly id: number;
  readonly requestId: string;
  readonly method: string;
  readonly url: string;
  readonly type: Protocol.Network.ResourceType;
  readonly frameId: string | undefined;
  /** Milliseconds since 1970. */
  readonly startedAt: number;
  status?: number;
  /** When the reply's headers, or the latest piece of its body, arrived. */
  lastHeardAt?: number;
  /** Why there was no reply. */
  failure?: string;
  /** The page or a navigation called it off, which is no fault. */
  cancelled?: boolean;
  /** Set once the request has ended, one way or another. */
  durationMs?: number;
}

/** The requests of one tab, its frames and its workers. */
export class NetworkLog {
  readonly requests = new BoundedLog<RequestEntry>(MAX_REQUESTS);
  readonly onStart = new Emitter<RequestEntry>();
  readonly onResponse = new Emitter<RequestEntry>();
  readonly onEnd = new Emitter<RequestEntry>();
  readonly #inFlight = new Map<string, RequestEntry>();
  readonly #explain: (url: string) => TillerError | undefined;

  /** `explain` gives the egress proxy's reason for a failure, of which Chromium knows only that the proxy said no. */
  constructor(explain: (url: string) => TillerError | undefined) {
    this.#explain = explain;
  }

  watch(cdp: CdpSession): Promise<unknown> {
    cdp.on('Network.requestWillBeSent', (event) => this.#start(event));
    cdp.on('Network.responseReceived', ({ requestId, response }) => {
      const entry = this.#inFlight.get(requestId);
      if (!entry) return;
      entry.status = response.status;
      entry.lastHeardAt = Date.now();
      this.onResponse.emit(entry);
    });
    cdp.on('Network.dataReceived', ({ requestId }) => {
      const entry = this.#inFlight.get(requestId);
      if (entry) entry.lastHeardAt = Date.now();
    });
    cdp.on('Network.loadingFinished', ({ requestId }) => this.#end(requestId));
    cdp.on('Network.loadingFailed', (event) => this.#fail(event));
    return cdp.send('Network.enable', {});
  }

  #start({ requestId, request, type, frameId, redirectResponse }: Protocol.Network.RequestWillBeSentEvent): void {
    if (request.url.startsWith('data:')) return;
    // Each hop of a redirect keeps the request id.
    if (redirectResponse) this.#end(requestId, { status: redirectResponse.status });
    const { method, url } = request;
    const startedAt = Date.now();
    const entry = this.requests.add((id) => ({
      id,
      requestId,
      method,
      url,
      type: type ?? 'Other',
      frameId,
      startedAt,
    }));
    this.#inFlight.set(requestId, entry);
    // A request of a document that has gone may never be heard of again.
    const [oldest] = this.#inFlight.values();
    if (oldest && !this.requests.get(oldest.id)) this.#inFlight.delete(oldest.requestId);
    this.onStart.emit(entry);
  }

  #fail({ requestId, errorText, canceled, corsErrorStatus, blockedReason }: Protocol.Network.LoadingFailedEvent): void {
    const entry = this.#inFlight.get(requestId);
    if (!entry) return;
    const browserReason = corsErrorStatus ? `CORS: ${corsErrorStatus.corsError}` : blockedReason;
    const egressReason = canceled ? undefined : this.#explain(entry.url)?.message;
    this.#end(requestId, { failure: browserReason ?? egressReason ?? errorText, cancelled: canceled });
  }

  #end(requestId: string, outcome: Pick<RequestEntry, 'status' | 'failure' | 'cancelled'> = {}): void {
    const entry = this.#inFlight.get(requestId);
    if (!entry) return;
    this.#inFlight.delete(requestId);
    Object.assign(entry, outcome, { durationMs: Date.now() - entry.startedAt });
    this.onEnd.emit(entry);
  }
}

export function hasFailed(request: RequestEntry): boolean {
  return (request.status ?? 0) >= 400 || (request.failure !== undefined && !request.cancelled);
}
