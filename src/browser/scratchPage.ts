import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError, type CdpSession } from '../cdp/cdpSession';
import { TillerError } from '../protocol/errors';
import type { Place } from './errands';
import type { Turn } from './turn';

const EMPTY_PAGE = { responseCode: 200, responseHeaders: [{ name: 'Content-Type', value: 'text/html' }], body: '' };

/**
 * A page that is no tab and has no window. It can stand at any origin, with that site's cookies and storage, but its
 * document is an empty one of Tiller's: the site is not asked for it, and none of the site's code or rules apply.
 */
export class ScratchPage {
  readonly cdp: CdpSession;
  /** Also the id of its frame. */
  readonly targetId: string;
  /** Decides on each request that a script sends from the page. */
  onRequest = ({ requestId }: Protocol.Fetch.RequestPausedEvent): Promise<unknown> =>
    this.cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  readonly #turn: Turn;

  /** Lends a page, and closes it afterwards. */
  static async use<Result>(turn: Turn, work: (page: ScratchPage) => Promise<Result>): Promise<Result> {
    const { root, browser } = turn.tab.session;
    const { targetId } = await root.send('Target.createTarget', { url: 'about:blank', hidden: true, background: true });
    try {
      const cdp = await browser.connection.attach(targetId);
      if (!cdp) throw new TillerError('session_gone', 'The browser closed. Try again.');
      const page = new ScratchPage(turn, cdp, targetId);
      await page.#start();
      return await work(page);
    } finally {
      await root.send('Target.closeTarget', { targetId }).catch(ignoreCdpError);
    }
  }

  private constructor(turn: Turn, cdp: CdpSession, targetId: string) {
    this.#turn = turn;
    this.cdp = cdp;
    this.targetId = targetId;
  }

  async standAt(url: URL): Promise<Place> {
    const { cdp } = this;
    const { errorText } = await this.#turn.run(() => cdp.send('Page.navigate', { url: url.href }));
    const [{ result }, { frameTree }] = await this.#turn.run(() =>
      Promise.all([cdp.send('Runtime.evaluate', { expression: 'this' }), cdp.send('Page.getFrameTree')]),
    );
    const { objectId } = result;
    if (objectId && frameTree.frame.securityOrigin === url.origin) return { cdp, objectId };
    const cause = errorText ?? 'the browser insists on https for it';
    throw new TillerError('navigation_failed', `${url.origin} cannot be used: ${cause}. Check its scheme and port.`);
  }

  async #start(): Promise<void> {
    const { cdp } = this;
    cdp.on('Fetch.requestPaused', (paused) => {
      const { requestId, resourceType } = paused;
      const isOwnDocument = resourceType === 'Document';
      const answer = isOwnDocument
        ? cdp.send('Fetch.fulfillRequest', { requestId, ...EMPTY_PAGE })
        : this.onRequest(paused);
      void answer.catch(ignoreCdpError);
    });
    await this.#turn.run(() =>
      Promise.all([
        cdp.send('Network.enable', {}),
        cdp.send('Network.setBypassServiceWorker', { bypass: true }),
        cdp.send('Fetch.enable', { handleAuthRequests: true }),
      ]),
    );
  }
}
