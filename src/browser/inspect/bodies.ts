import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';
import { headerValue, isDataRequest, type RequestEntry } from './requestEntry';

const MIB = 1024 * 1024;
/** The largest response body that can be read. */
export const MAX_BODY_BYTES = 10 * MIB;
/** Chromium keeps a tab's response bodies outside the page's process, so they cost no call and outlive it. */
export const BROWSER_BUFFER = { maxTotalBufferSize: 64 * MIB, maxResourceBufferSize: MAX_BODY_BYTES };
/** The largest body of which Tiller keeps a copy. */
export const MAX_COPY_BYTES = MIB;
const MAX_COPIES_BYTES = 32 * MIB;
const MAX_COPIES = 10_000;

/** A string is text that the browser has decoded. */
export type Content = Buffer | string;

/** An older Chromium cannot, and keeps bodies only until the page's process changes. */
export function keepBodiesInBrowser(tabCdp: CdpSession): void {
  const ask = (): void => void tabCdp.send('Network.configureDurableMessages', BROWSER_BUFFER).catch(ignoreCdpError);
  ask();
  // Chromium stops when any session leaves the tab: that of a live view, a screenshot or a CDP client.
  tabCdp.onSiblingDetached.on(ask);
}

/**
 * The bodies of a tab's requests. What the browser would lose is copied as it passes: what a page sends, and the
 * data that a frame in another process receives.
 */
export class Bodies {
  readonly #tabCdp: CdpSession;
  readonly #senders = new WeakMap<RequestEntry, CdpSession>();
  readonly #copies = new Map<string, Content>();
  #size = 0;

  constructor(tabCdp: CdpSession) {
    this.#tabCdp = tabCdp;
  }

  noteStart(request: RequestEntry, cdp: CdpSession, { postDataEntries: parts }: Protocol.Network.Request): void {
    this.#senders.set(request, cdp);
    if (!parts?.length || parts.some(({ bytes }) => bytes === undefined)) return;
    this.#keep(`sent ${request.id}`, Buffer.concat(parts.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'))));
  }

  /** A blob or a form with files is not in the event that announces its request, and only its headers give its size. */
  copySent(request: RequestEntry): void {
    const sentBytes = Number(headerValue(request.sent?.headers, 'content-length'));
    if (request.hasBody && sentBytes <= MAX_COPY_BYTES) void this.sent(request);
  }

  noteEnd(request: RequestEntry): void {
    this.copySent(request);
    const isData = isDataRequest(request);
    if (!isData || this.#senders.get(request) === this.#tabCdp || request.bodyBytes > MAX_COPY_BYTES) return;
    void this.received(request).then((content) => this.keepReceived(request, content));
  }

  keepReceived(request: RequestEntry, content: Content | undefined): void {
    if (content !== undefined) this.#keep(`received ${request.id}`, content);
  }

  /** Undefined if it is no longer kept. */
  async sent(request: RequestEntry): Promise<Content | undefined> {
    const copy = this.#copies.get(`sent ${request.id}`);
    if (copy !== undefined) return copy;
    const reply = await this.#senders
      .get(request)
      ?.send('Network.getRequestPostData', { requestId: request.requestId })
      .catch(ignoreCdpError);
    if (!reply) return undefined;
    const content = contentOf(reply.postData, reply.base64Encoded);
    this.#keep(`sent ${request.id}`, content);
    return content;
  }

  /** Undefined if it is no longer kept. */
  async received(request: RequestEntry): Promise<Content | undefined> {
    const copy = this.#copies.get(`received ${request.id}`);
    // The browser would answer with the body of the last hop.
    if (copy !== undefined || request.redirectedTo !== undefined) return copy;
    // Chromium's store outside the page ignores the limit for one body.
    if (request.bodyBytes > MAX_BODY_BYTES) return undefined;
    const { requestId } = request;
    for (const cdp of new Set([this.#senders.get(request) ?? this.#tabCdp, this.#tabCdp])) {
      const reply = await cdp.send('Network.getResponseBody', { requestId }).catch(ignoreCdpError);
      // Chromium gives an empty body for some that it has let go of.
      if (reply && (reply.body || request.bodyBytes === 0)) return contentOf(reply.body, reply.base64Encoded);
    }
    return undefined;
  }

  #keep(key: string, content: Content): void {
    if (content.length > MAX_COPY_BYTES || this.#copies.has(key)) return;
    this.#copies.set(key, content);
    this.#size += content.length;
    for (const [oldest, { length }] of this.#copies) {
      if (this.#size <= MAX_COPIES_BYTES && this.#copies.size <= MAX_COPIES) break;
      this.#copies.delete(oldest);
      this.#size -= length;
    }
  }
}

function contentOf(data: string, isBase64: boolean): Content {
  return isBase64 ? Buffer.from(data, 'base64') : data;
}
