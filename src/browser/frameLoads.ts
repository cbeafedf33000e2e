import type { CdpSession } from '../cdp/cdpSession';
import { Emitter } from '../protocol/emitter';

/** Which of a tab's inner frames are on their way to a new document. */
export class FrameLoads {
  readonly onEnd = new Emitter();
  readonly #mainFrameId: string;
  readonly #loads = new Map<string, { loaderId: string; startedAt: number }>();

  constructor(mainFrameId: string) {
    this.#mainFrameId = mainFrameId;
  }

  /** A load can begin in one process and end in another, so every session of the tab is watched. */
  watch(cdp: CdpSession): void {
    const end = (frameId: string): void => {
      if (this.#loads.delete(frameId)) this.onEnd.emit();
    };
    cdp.on('Page.frameStartedNavigating', ({ frameId, loaderId }) => {
      if (frameId !== this.#mainFrameId) this.#loads.set(frameId, { loaderId, startedAt: Date.now() });
    });
    cdp.on('Page.lifecycleEvent', ({ frameId, loaderId, name }) => {
      if (name === 'DOMContentLoaded' && this.#loads.get(frameId)?.loaderId === loaderId) end(frameId);
    });
    cdp.on('Page.frameStoppedLoading', ({ frameId }) => end(frameId));
    cdp.on('Page.navigatedWithinDocument', ({ frameId }) => end(frameId));
    cdp.on('Page.frameDetached', ({ frameId, reason }) => {
      if (reason !== 'swap') end(frameId);
    });
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id === this.#mainFrameId) this.#loads.clear();
    });
  }

  /** Whether a load that began at this time or later is still under way. */
  anySince(time: number): boolean {
    return [...this.#loads.values()].some(({ startedAt }) => startedAt >= time);
  }
}
