import type { Tab } from '../../browser/tab';
import type { CdpSession } from '../../cdp/cdpSession';
import { Emitter } from '../../protocol/emitter';

/** A navigation that has not begun by then was refused, as by a sandbox or a dialog. */
const START_LIMIT_MS = 1000;

const ofTabs = new WeakMap<Tab, Departures>();

/**
 * Which frames of a tab are on their way to another document, from the moment that a script asks for it. The tab's own
 * state knows of a navigation only once the browser has begun it, which is after that script has returned.
 */
export class Departures {
  readonly onEnd = new Emitter();
  readonly #mainFrameId: string;
  /** It has no loader until it has begun. */
  readonly #byFrame = new Map<string, { loaderId?: string }>();

  static of(tab: Tab): Departures {
    const departures = ofTabs.get(tab) ?? new Departures(tab);
    ofTabs.set(tab, departures);
    return departures;
  }

  private constructor({ targetId, documents }: Tab) {
    this.#mainFrameId = targetId;
    for (const cdp of documents.cdpSessions) this.#watch(cdp);
    documents.onRemoteFrame.on((cdp) => this.#watch(cdp));
  }

  has(frameId: string): boolean {
    return this.#byFrame.has(frameId);
  }

  #watch(cdp: CdpSession): void {
    cdp.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
      if (disposition !== 'currentTab' || this.has(frameId)) return;
      const asked = {};
      this.#byFrame.set(frameId, asked);
      setTimeout(() => this.#byFrame.get(frameId) === asked && this.#end(frameId), START_LIMIT_MS).unref();
    });
    cdp.on('Page.frameStartedNavigating', ({ frameId, loaderId }) => {
      // From here on, the tab's own state has it.
      if (frameId === this.#mainFrameId) this.#end(frameId);
      else this.#byFrame.set(frameId, { loaderId });
    });
    cdp.on('Page.lifecycleEvent', ({ frameId, loaderId, name }) => {
      if (name === 'DOMContentLoaded' && this.#byFrame.get(frameId)?.loaderId === loaderId) this.#end(frameId);
    });
    const endIfBegun = ({ frameId }: { frameId: string }): void => {
      if (this.#byFrame.get(frameId)?.loaderId) this.#end(frameId);
    };
    cdp.on('Page.frameStoppedLoading', endIfBegun);
    cdp.on('Page.navigatedWithinDocument', ({ frameId }) => this.#end(frameId));
    cdp.on('Page.frameDetached', ({ frameId, reason }) => reason !== 'swap' && this.#end(frameId));
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id === this.#mainFrameId) for (const frameId of this.#byFrame.keys()) this.#end(frameId);
    });
  }

  #end(frameId: string): void {
    if (this.#byFrame.delete(frameId)) this.onEnd.emit();
  }
}
