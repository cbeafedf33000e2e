import type { CdpSession } from '../../cdp/cdpSession';
import type { Tab } from '../tab';
import { hostOf } from './siteAccess';

export interface FramePlace {
  frameId: string;
  parentId: string | undefined;
  /** The session that reaches its document. */
  cdp: CdpSession;
  host: string | undefined;
}

/** The site of each frame of a tab, from the browser's own events: no page is asked, and none can lie. */
export class TabSites {
  readonly #tab: Tab;
  readonly #frames = new Map<string, FramePlace>();
  /** The sites that were involved when an entry was logged. */
  readonly #sources = new WeakMap<object, (string | undefined)[]>();
  /** A blank popup has the origin of the page that opened it. */
  readonly #openersHost: string | undefined;

  constructor(tab: Tab) {
    this.#tab = tab;
    this.#openersHost = tab.opener?.sites.top;
    if (!tab.session.isSignedIn) return;
    tab.network.onStart.on((entry) => this.#sources.set(entry, [hostOf(entry.url), ...this.around(entry.frameId)]));
    tab.console.onEntry.on((entry) => {
      const addresses = [entry.url ?? '', ...entry.stack.map(({ url }) => url)];
      this.#sources.set(entry, [this.top, ...[...new Set(addresses)].map(hostOf)]);
    });
  }

  /** The site that the tab shows. */
  get top(): string | undefined {
    const { url, documentCount } = this.#tab.load;
    return hostOf(url) ?? (documentCount <= 1 ? this.#openersHost : undefined);
  }

  /** That of the tab, and those of all its frames. */
  get all(): (string | undefined)[] {
    return [this.top, ...this.frames.map(({ host }) => host)];
  }

  get frames(): FramePlace[] {
    return [...this.#frames.values()];
  }

  /** A frame's site, and then those of the frames around it. A frame with no address of its own is its parent's. */
  around(frameId: string | undefined): string[] {
    const hosts = [];
    for (let frame = this.#frames.get(frameId ?? ''); frame; frame = this.#frames.get(frame.parentId ?? '')) {
      hosts.push(frame.host);
    }
    return [...hosts, this.top].filter((host) => host !== undefined);
  }

  sourcesOf(entry: object): (string | undefined)[] {
    return this.#sources.get(entry) ?? [];
  }

  watch(cdp: CdpSession): void {
    cdp.on('Page.frameAttached', ({ frameId, parentFrameId: parentId }) => {
      if (!this.#frames.has(frameId)) this.#frames.set(frameId, { frameId, parentId, cdp, host: undefined });
    });
    cdp.on('Page.frameNavigated', ({ frame: { id: frameId, parentId, url } }) => {
      this.#forgetInside(frameId);
      if (frameId !== this.#tab.targetId) this.#frames.set(frameId, { frameId, parentId, cdp, host: hostOf(url) });
    });
    cdp.on('Page.frameDetached', ({ frameId, reason }) => {
      if (reason === 'swap') return;
      this.#forgetInside(frameId);
      this.#frames.delete(frameId);
    });
  }

  #forgetInside(frameId: string): void {
    for (const child of this.frames.filter(({ parentId }) => parentId === frameId)) {
      this.#frames.delete(child.frameId);
      this.#forgetInside(child.frameId);
    }
  }
}
