import type { Protocol } from 'devtools-protocol';
import { attachedTo } from '../../browser/capture/stall';
import { isPageType } from '../../browser/extract/files';
import { mergeHeaders, type HeaderMap } from '../../browser/inspect/requestEntry';
import { readStream } from '../../browser/loadResource';
import type { Turn } from '../../browser/turn';
import { ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';
import { toTillerError } from '../../protocol/errors';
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
  /** It renders whatever the browser can show, and not only pages. */
  rendersAll: boolean;
}

const PATTERNS = (['Request', 'Response'] as const).map((requestStage) => ({
  resourceType: 'Document' as const,
  requestStage,
}));
const SHOWN_TYPES = /^(text|image)\/|[/+](json|xml)\b/i;

/** Sees a tab's own navigations, to give them the client's headers and to get their exact bytes. */
export class DocumentTap {
  /** The last that was no redirect. */
  answer: Answer | undefined;
  /** The answer was no page, so the tab stays where it was. */
  isKeptFromTab = false;
  /** Of the redirects at the host that was asked. */
  readonly cookiesOnTheWay: [string, string][] = [];
  readonly #turn: Turn;
  readonly #request: TapRequest;

  constructor(turn: Turn, request: TapRequest) {
    this.#turn = turn;
    this.#request = request;
  }

  /** In a session of its own, since a second Fetch.enable would replace the tab's. */
  during<Result>(work: () => Promise<Result>): Promise<Result> {
    return attachedTo(this.#turn.tab, async (cdp) => {
      cdp.on('Fetch.requestPaused', (paused) => {
        this.#handle(cdp, paused)
          .catch(ignoreCdpError)
          .catch((error: unknown) => this.#turn.interrupt(toTillerError(error)));
      });
      // The client then gets the server's own 401.
      cdp.on('Fetch.authRequired', ({ requestId }) => {
        const declining = { requestId, authChallengeResponse: { response: 'CancelAuth' } } as const;
        void cdp.send('Fetch.continueWithAuth', declining).catch(ignoreCdpError);
      });
      await this.#turn.run(() => cdp.send('Fetch.enable', { patterns: PATTERNS, handleAuthRequests: true }));
      return work();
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
    if (status >= 300 && status < 400 && header('location')) {
      if (url.hostname === this.#request.url.hostname) {
        this.cookiesOnTheWay.push(...headers.filter(([name]) => name === 'set-cookie'));
      }
      return goOn();
    }

    const type = header('content-type');
    const isShown =
      /^text\/html\b/i.test(type) || (this.#request.rendersAll && (isPageType(type) || SHOWN_TYPES.test(type)));
    const isPage =
      isShown && ![204, 205, 206, 304].includes(status) && !/^attachment/i.test(header('content-disposition'));
    // A page that goes on to a download is still the answer.
    if (!isPage && this.answer) return goOn();
    const body = await this.#bodyOf(cdp, requestId, isPage, status);
    this.answer = { url: request.url, status, headers, body };
    this.isKeptFromTab = !isPage || (status >= 400 && body?.length === 0);
    return this.isKeptFromTab ? cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }) : goOn();
  }

  async #bodyOf(cdp: CdpSession, requestId: string, isPage: boolean, status: number): Promise<Buffer | undefined> {
    if (!isPage) {
      const taken = await cdp.send('Fetch.takeResponseBodyAsStream', { requestId }).catch(ignoreCdpError);
      return taken ? readStream(this.#turn, taken.stream, MAX_PROXY_REPLY_BYTES, cdp) : Buffer.alloc(0);
    }
    if (!this.#request.wantsBytes && status < 400) return undefined;
    // This way leaves the page its own copy.
    const { body, base64Encoded } = await cdp.send('Fetch.getResponseBody', { requestId });
    const bytes = Buffer.from(body, base64Encoded ? 'base64' : 'utf8');
    // For an error with no content, Chromium would show a page of its own.
    return this.#request.wantsBytes || bytes.length === 0 ? bytes : undefined;
  }
}
