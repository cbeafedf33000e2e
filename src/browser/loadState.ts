import type { CdpSession } from '../cdp/cdpSession';

export const LOAD_STAGES = ['commit', 'domcontentloaded', 'load', 'networkidle'] as const;
export type LoadStage = (typeof LOAD_STAGES)[number];

export interface PendingNavigation {
  url: string;
  loaderId: string;
  startedAt: number;
}

const STAGE_OF_EVENT: Record<string, LoadStage | undefined> = {
  DOMContentLoaded: 'domcontentloaded',
  load: 'load',
  networkIdle: 'networkidle',
};

/** Where a tab's main frame is, and how far it has loaded. */
export class LoadState {
  url = 'about:blank';
  mimeType = 'text/html';
  /** The document is Chromium's own error page for `url`. */
  isErrorPage = false;
  /** A navigation that the server has not answered yet. Until it does, Chromium holds back calls to the page. */
  pending: PendingNavigation | undefined;
  /** Counts documents, so that a reload can be told from nothing. */
  documentCount = 0;
  /** When the current document took the last one's place. */
  committedAt = 0;
  #stage: LoadStage = 'networkidle';
  #loaderId = '';

  constructor(cdp: CdpSession, mainFrameId: string, onChange: () => void) {
    const update = (frameId: string, change: () => void): void => {
      if (frameId !== mainFrameId) return;
      change();
      onChange();
    };
    cdp.on('Page.frameStartedNavigating', ({ frameId, url, loaderId }) => {
      update(frameId, () => (this.pending = { url, loaderId, startedAt: Date.now() }));
    });
    cdp.on('Page.frameNavigated', ({ frame }) => {
      update(frame.id, () => {
        this.url = frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? '');
        this.mimeType = frame.mimeType;
        this.isErrorPage = frame.unreachableUrl !== undefined;
        this.pending = undefined;
        this.documentCount++;
        this.committedAt = Date.now();
        this.#stage = 'commit';
        this.#loaderId = frame.loaderId;
      });
    });
    cdp.on('Page.navigatedWithinDocument', ({ frameId, url }) => {
      update(frameId, () => {
        this.url = url;
        if (this.pending?.url === url) this.pending = undefined;
      });
    });
    cdp.on('Page.lifecycleEvent', ({ frameId, loaderId, name }) => {
      const stage = STAGE_OF_EVENT[name];
      if (stage && loaderId === this.#loaderId) update(frameId, () => this.#advance(stage));
    });
    cdp.on('Page.frameStoppedLoading', ({ frameId }) => {
      update(frameId, () => {
        this.pending = undefined;
        this.#advance('load');
      });
    });
    // A download or an empty reply ends a navigation without a document. The request's id is its loader's.
    cdp.on('Network.loadingFailed', ({ requestId, canceled }) => {
      if (canceled && requestId === this.pending?.loaderId) update(mainFrameId, () => (this.pending = undefined));
    });
  }

  hasReached(stage: LoadStage): boolean {
    return !this.pending && LOAD_STAGES.indexOf(this.#stage) >= LOAD_STAGES.indexOf(stage);
  }

  #advance(stage: LoadStage): void {
    if (LOAD_STAGES.indexOf(stage) > LOAD_STAGES.indexOf(this.#stage)) this.#stage = stage;
  }
}
