import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';
import type { CdpEvent } from '../../cdp/transport';
import { Emitter } from '../../protocol/emitter';
import { TillerError } from '../../protocol/errors';
import { FetchChain } from './fetchChain';
import type { SharedBrowser } from './sharedBrowser';
import { SharedTarget, type Surroundings } from './sharedTarget';

/** A popup that comes this soon after an agent's input or script is taken for its doing. */
const POPUP_DELAY_MS = 2000;

/** `scratch` is a page that Tiller uses for a moment, and that is no tab of the session. */
export type Standing = 'own' | 'borrowed' | 'scratch';

export interface Attached {
  cdp: CdpSession;
  info: Protocol.Target.TargetInfo;
  isWaiting: boolean;
}

/** The tabs that one session has in a shared browser. */
export class SessionTabs {
  readonly onAdd = new Emitter<SharedTarget>();
  readonly onInfo = new Emitter<Protocol.Target.TargetInfo>();
  readonly onRemove = new Emitter<string>();
  readonly onDownload = new Emitter<CdpEvent>();
  readonly surroundings: Surroundings;
  /** Of an incognito session. */
  readonly contextId: string | undefined;
  readonly #browser: SharedBrowser;
  readonly #groupName: string;
  readonly #held = new Map<string, { target: SharedTarget; standing: Standing }>();
  #isClosed = false;

  constructor(browser: SharedBrowser, groupName: string, contextId: string | undefined, mayTouchStorage: boolean) {
    this.#browser = browser;
    this.#groupName = groupName;
    this.contextId = contextId;
    this.surroundings = { connection: browser.host.connection, fetch: new FetchChain(), mayTouchStorage };
  }

  get product(): string {
    return this.#browser.host.product;
  }

  get pages(): SharedTarget[] {
    return [...this.#held.values()].filter(({ standing }) => standing !== 'scratch').map(({ target }) => target);
  }

  standingOf(targetId: string | undefined): Standing | undefined {
    return this.#held.get(targetId ?? '')?.standing;
  }

  /** A tab, or a frame or worker in one. */
  target(targetId: unknown): SharedTarget {
    const withChildren = (target: SharedTarget): SharedTarget[] => [
      target,
      ...[...target.children].flatMap(withChildren),
    ];
    const all = [...this.#held.values()].flatMap(({ target }) => withChildren(target));
    const found = all.find(({ info }) => info.targetId === targetId);
    if (found) return found;
    throw new TillerError('tab_gone', 'The tab has closed. List the tabs with browser_page.');
  }

  async create(url: string, isScratch: boolean): Promise<string> {
    const { root } = this.surroundings.connection;
    // Opened blank, so that its first request is held too.
    const request = { url: 'about:blank', background: true, browserContextId: this.contextId };
    const { targetId } = await root.send('Target.createTarget', { ...request, ...(isScratch && { hidden: true }) });
    const attached = await this.#browser.attach(targetId);
    // Before its first commit it has no address, and Puppeteer waits for one.
    const info = { ...attached.info, url: request.url };
    const target = this.add({ ...attached, info }, isScratch ? 'scratch' : 'own');
    await target.ready;
    if (url !== 'about:blank') await target.cdp.send('Page.navigate', { url });
    return targetId;
  }

  add({ cdp, info, isWaiting }: Attached, standing: Standing): SharedTarget {
    const { targetId } = info;
    const type = standing === 'scratch' ? 'other' : 'page';
    const target = new SharedTarget(this.surroundings, cdp, { ...info, type }, isWaiting);
    this.#held.set(targetId, { target, standing });
    target.onCloseAsked.on(() => void this.dismiss(targetId));
    cdp.onDetached.on(() => this.#forget(target));
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id !== targetId) return;
      target.info = { ...target.info, url: frame.url + (frame.urlFragment ?? '') };
      if (standing !== 'scratch') this.onInfo.emit(target.info);
    });
    // To hear the browser's own events, Tiller would have to change where the person's downloads go.
    cdp.onEvent.on(({ method, params }) => {
      if (method.startsWith('Page.download')) {
        this.onDownload.emit({ method: method.replace('Page', 'Browser'), params });
      }
    });
    if (standing === 'own') void this.#browser.host.groupTab?.(targetId, this.#groupName).catch(ignoreCdpError);
    if (standing !== 'scratch') this.onAdd.emit(target);
    target.runIfFree();
    if (this.#isClosed) void this.dismiss(targetId);
    return target;
  }

  /** Returns whether it is the session's. The person may have opened it from a tab of theirs, so that is never closed. */
  adoptPopup(popup: Attached): boolean {
    const opener = this.#held.get(popup.info.openerId ?? '');
    const isOwn = opener?.standing === 'own';
    if (!opener || (!isOwn && Date.now() - opener.target.usedAt > POPUP_DELAY_MS)) return false;
    this.add(popup, isOwn ? 'own' : 'borrowed');
    return true;
  }

  /** Closes a tab of the session's own, and gives a borrowed one back as it is. */
  async dismiss(targetId: string): Promise<void> {
    const held = this.#held.get(targetId);
    if (!held) return;
    const { root } = this.surroundings.connection;
    const leaving =
      held.standing === 'borrowed'
        ? root.send('Target.detachFromTarget', { sessionId: held.target.cdp.id })
        : root.send('Target.closeTarget', { targetId });
    await leaving.catch(ignoreCdpError);
    this.#forget(held.target);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#held.keys()].map((targetId) => this.dismiss(targetId)));
    const { contextId: browserContextId, surroundings } = this;
    if (browserContextId === undefined) return;
    await surroundings.connection.root.send('Target.disposeBrowserContext', { browserContextId }).catch(ignoreCdpError);
  }

  #forget(target: SharedTarget): void {
    const { targetId, type } = target.info;
    if (this.#held.get(targetId)?.target !== target) return;
    this.#held.delete(targetId);
    target.hangUp();
    if (type === 'page') this.onRemove.emit(targetId);
  }
}
