import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError, type CdpSession } from '../cdp/cdpSession';
import type { Unsubscribe } from '../protocol/emitter';
import { TillerError, toTillerError } from '../protocol/errors';
import { within } from '../protocol/within';
import type { Session } from './session';

export type PausedRequest = Protocol.Fetch.RequestPausedEvent;
/** Returns why the request must not leave, if it must not. It sees each hop of a redirect, and no WebSocket. */
export type RequestCheck = (paused: PausedRequest) => TillerError | undefined | Promise<TillerError | undefined>;

const LOADING_TARGETS = ['page', 'iframe', 'service_worker', 'shared_worker', 'worker'].map((type) => ({ type }));
/** A target that is stopped, as by a dialog, takes the change only once it runs again. */
const TARGET_LIMIT_MS = 2000;

/** Holds each request of a browser until every check has passed it. It costs nothing until a check is added. */
export class RequestChecks {
  readonly #session: Session;
  readonly #checks = new Set<RequestCheck>();
  #starting: Promise<void> | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Resolves once the check is in force, for the pages that are open too. */
  async add(check: RequestCheck): Promise<Unsubscribe> {
    this.#checks.add(check);
    await (this.#starting ??= this.#start());
    return () => this.#checks.delete(check);
  }

  async #start(): Promise<void> {
    const { root } = this.#session;
    // A session of its own, because a second Fetch.enable replaces the first.
    const cdp = this.#sessionOf(await root.send('Target.attachToBrowserTarget'));
    cdp.on('Fetch.requestPaused', (paused) => void this.#answer(cdp, paused).catch(ignoreCdpError));
    await cdp.send('Fetch.enable', {});
    const { targetInfos } = await cdp.send('Target.getTargets', { filter: LOADING_TARGETS });
    const renewals = targetInfos.map(({ targetId }) => this.#renewLoaders(cdp, targetId).catch(ignoreCdpError));
    await within(TARGET_LIMIT_MS, Promise.all(renewals));
  }

  /** An open page keeps loading past the browser's interception, until a change to its own gives it new loaders. */
  async #renewLoaders(browser: CdpSession, targetId: string): Promise<void> {
    const { sessionId } = await browser.send('Target.attachToTarget', { targetId, flatten: true });
    const patterns = [{ urlPattern: 'none:' }];
    await this.#session.browser.connection.session(sessionId)?.send('Fetch.enable', { patterns });
  }

  #sessionOf({ sessionId }: { sessionId: string }): CdpSession {
    const cdp = this.#session.browser.connection.session(sessionId);
    if (cdp) return cdp;
    throw new TillerError('session_gone', 'The browser closed. Try again.');
  }

  async #answer(cdp: CdpSession, paused: PausedRequest): Promise<unknown> {
    const { requestId, request } = paused;
    const refusal = await this.#refusalOf(paused).catch(toTillerError);
    if (!refusal) return cdp.send('Fetch.continueRequest', { requestId });
    this.#session.proxy.noteRefusal(request.url, refusal);
    return cdp.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
  }

  async #refusalOf(paused: PausedRequest): Promise<TillerError | undefined> {
    for (const check of this.#checks) {
      const refusal = await check(paused);
      if (refusal) return refusal;
    }
    return undefined;
  }
}
