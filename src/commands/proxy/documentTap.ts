import type { Protocol } from 'devtools-protocol';
import { attachedTo } from '../../browser/capture/stall';
import { isPageType } from '../../browser/extract/files';
import { mergeHeaders, type HeaderMap, type RequestEntry } from '../../browser/inspect/requestEntry';
import { readStream } from '../../browser/loadResource';
import { isPageRequest } from '../../browser/pageRequest';
import type { Turn } from '../../browser/turn';
import { ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';
import { TillerError, toTillerError } from '../../protocol/errors';
import { MAX_PROXY_REPLY_BYTES } from '../../protocol/proxy';

type Paused = Protocol.Fetch.RequestPausedEvent;

/** What a server answered. */
export interface Answer {
  url: string;
  status: number;
  headers: [string, string][];
  /** Undefined for a page that is to be rendered. */
  body: Buffer | undefined;
}

export interface TapRequest {
  url: URL;
  /** They go to this origin alone. */
  headers: HeaderMap;
  wantsBytes: boolean;
  /** What is no page need not be read. */
  isHead: boolean;
  /** It renders whatever the browser can show, and not only pages. */
  rendersAll: boolean;
}

const PATTERNS = (['Request', 'Response'] as const).map((requestStage) => ({
  resourceType: 'Document' as const,
  requestStage,
}));
const REDIRECTS = [301, 302, 303, 307, 308];
const SHOWN_TYPES = /^(text|image)\/|[/+](json|xml)\b/i;

export function brokenOff(url: string): TillerError {
  return new TillerError('network_error', `The reply from ${url} broke off before its end. Try again.`);
}

function abort(cdp: CdpSession, { requestId }: Paused): Promise<unknown> {
  return cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
}

/** Sees a tab's own navigations, to give them the client's headers and to get their exact bytes. */
export class DocumentTap {
  /** The last that was no redirect. */
  answer: Answer | undefined;
  /** The answer was no page, so the tab stays where it was. */
  isKeptFromTab = false;
  /** The same requests in the tab's log. Only that sees Set-Cookie, and a page that breaks off. */
  readonly hops: RequestEntry[] = [];
  readonly #turn: Turn;
  readonly #request: TapRequest;

  constructor(turn: Turn, request: TapRequest) {
    this.#turn = turn;
    this.#request = request;
  }

  /** In a session of its own, since a second Fetch.enable would replace the tab's. */
  during<Result>(work: () => Promise<Result>): Promise<Result> {
    const { tab } = this.#turn;
    return attachedTo(tab, async (cdp) => {
      cdp.on('Fetch.requestPaused', (paused) => {
        this.#handle(cdp, paused)
          .catch(ignoreCdpError)
          .catch((error: unknown) => {
            // Left paused, it would hold up the tab's next request.
            void abort(cdp, paused).catch(ignoreCdpError);
            this.#turn.interrupt(toTillerError(error));
          });
      });
      // The client then gets the server's own 401.
      cdp.on('Fetch.authRequired', ({ requestId }) => {
        const declining = { requestId, authChallengeResponse: { response: 'CancelAuth' } } as const;
        void cdp.send('Fetch.continueWithAuth', declining).catch(ignoreCdpError);
      });
      await this.#turn.run(() => cdp.send('Fetch.enable', { patterns: PATTERNS, handleAuthRequests: true }));
      const stopListening = tab.network.onStart.on((entry) => {
        if (isPageRequest(tab, entry)) this.hops.push(entry);
      });
      // A service worker's answer would pass no interception. The reply to this may wait for a page that never comes.
      const bypassWorkers = (bypass: boolean): void =>
        void tab.cdp.send('Network.setBypassServiceWorker', { bypass }).catch(ignoreCdpError);
      bypassWorkers(true);
      return work().finally(() => {
        stopListening();
        bypassWorkers(false);
      });
    });
  }

  async #handle(cdp: CdpSession, paused: Paused): Promise<unknown> {
    const { requestId, request, frameId, responseStatusCode: status, responseErrorReason } = paused;
    const goOn = (changes = {}): Promise<unknown> => cdp.send('Fetch.continueRequest', { requestId, ...changes });
    const url = new URL(request.url);
    if (frameId !== this.#turn.tab.targetId || responseErrorReason) return goOn();
    if (status === undefined) {
      const isAsked = url.origin === this.#request.url.origin && !this.answer;
      // As a reload does, so that a script that polls is never given an old page.
      const all = mergeHeaders(request.headers, { 'Cache-Control': 'max-age=0' }, isAsked ? this.#request.headers : {});
      return goOn({ headers: Object.entries(all).map(([name, value]) => ({ name, value })) });
    }
    const headers = (paused.responseHeaders ?? []).map(({ name, value }): [string, string] => [
      name.toLowerCase(),
      value,
    ]);
    const header = (wanted: string): string => headers.find(([name]) => name === wanted)?.[1] ?? '';
    const isRedirect = REDIRECTS.includes(status) && header('location') !== '';
    // One to an app's own scheme is the client's to follow.
    if (isRedirect && /^https?:$/.test(URL.parse(header('location'), url.href)?.protocol ?? '')) return goOn();

    const type = header('content-type');
    const isShown =
      /^text\/html\b/i.test(type) || (this.#request.rendersAll && (isPageType(type) || SHOWN_TYPES.test(type)));
    const isWhole = !isRedirect && ![204, 205, 206, 304].includes(status);
    const isPage = isShown && isWhole && !/^attachment/i.test(header('content-disposition'));
    // A page that goes on to a download is still the answer.
    if (!isPage && this.answer) return goOn();
    const isEmpty = isRedirect || [204, 205, 304].includes(status) || (this.#request.isHead && !isPage);
    const body = isEmpty ? Buffer.alloc(0) : await this.#bodyOf(cdp, paused, isPage);
    // A stream that breaks off ends as a whole one does.
    const isShort = body && !isEmpty && !header('content-encoding') && body.length < Number(header('content-length'));
    if (isShort) throw brokenOff(request.url);
    this.answer = { url: request.url, status, headers, body };
    this.isKeptFromTab = !isPage || (status >= 400 && body?.length === 0);
    return this.isKeptFromTab ? abort(cdp, paused) : goOn();
  }

  async #bodyOf(cdp: CdpSession, paused: Paused, isPage: boolean): Promise<Buffer | undefined> {
    const { requestId, request, responseStatusCode: status = 0 } = paused;
    if (!isPage) {
      const taken = await cdp.send('Fetch.takeResponseBodyAsStream', { requestId }).catch(ignoreCdpError);
      return taken ? readStream(this.#turn, taken.stream, MAX_PROXY_REPLY_BYTES, cdp) : Buffer.alloc(0);
    }
    if (!this.#request.wantsBytes && status < 400) return undefined;
    // This way leaves the page its own copy.
    const copy = await cdp.send('Fetch.getResponseBody', { requestId }).catch(ignoreCdpError);
    if (!copy) throw brokenOff(request.url);
    const bytes = Buffer.from(copy.body, copy.base64Encoded ? 'base64' : 'utf8');
    // For an error with no content, Chromium would show a page of its own.
    return this.#request.wantsBytes || bytes.length === 0 ? bytes : undefined;
  }
}
