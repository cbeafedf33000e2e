import type { CdpSession } from '../cdp/cdpSession';
import { Emitter } from '../protocol/emitter';
import { PageDocument, type FrameOwner } from './pageDocument';
import type { RefCounter } from './refs';

/** The current document of each frame in a tab, and the CDP session that reaches it. */
export class Documents {
  /** Fires while the frame is still paused. */
  readonly onRemoteFrame = new Emitter<CdpSession>();
  readonly #tabCdp: CdpSession;
  readonly #mainFrameId: string;
  readonly #script: string;
  readonly #counter: RefCounter;
  readonly #frameIds = new Set<string>();
  /** Frames in other processes have sessions of their own. The others share their parent's. */
  readonly #remoteFrames = new Map<string, CdpSession>();
  readonly #documents = new Map<string, PageDocument>();

  constructor(tabCdp: CdpSession, mainFrameId: string, script: string, counter: RefCounter) {
    this.#tabCdp = tabCdp;
    this.#mainFrameId = mainFrameId;
    this.#script = script;
    this.#counter = counter;
    this.#watchFrames(tabCdp);
  }

  get main(): PageDocument {
    return this.#documentOf(this.#mainFrameId, this.#tabCdp, undefined);
  }

  /** The documents that have been read, and are still there. */
  get live(): PageDocument[] {
    return [...this.#documents.values()].filter((document) => !document.isGone);
  }

  get cdpSessions(): CdpSession[] {
    return [this.#tabCdp, ...this.#remoteFrames.values()];
  }

  hasFrame(frameId: string): boolean {
    return frameId === this.#mainFrameId || this.#frameIds.has(frameId);
  }

  async inFrame(owner: FrameOwner): Promise<PageDocument | undefined> {
    const frameId = await owner.document.frameIdOf(owner.id, (known) => this.hasFrame(known));
    if (!frameId) return undefined;
    return this.#documentOf(frameId, this.#remoteFrames.get(frameId) ?? owner.document.cdp, owner);
  }

  addRemoteFrame(frameId: string, cdp: CdpSession): void {
    this.#remoteFrames.set(frameId, cdp);
    this.#drop(frameId);
    this.#watchFrames(cdp);
    this.onRemoteFrame.emit(cdp);
    cdp.onDetached.on(() => {
      if (this.#remoteFrames.get(frameId) !== cdp) return;
      this.#remoteFrames.delete(frameId);
      this.#drop(frameId);
    });
  }

  #watchFrames(cdp: CdpSession): void {
    cdp.on('Page.frameAttached', ({ frameId }) => this.#frameIds.add(frameId));
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id === this.#mainFrameId) this.#frameIds.clear();
      this.#drop(frame.id);
    });
    cdp.on('Page.frameDetached', ({ frameId, reason }) => {
      // A swap moves the frame to another process, whose session has taken it over.
      if (reason === 'swap') return;
      this.#frameIds.delete(frameId);
      this.#drop(frameId);
    });
  }

  #documentOf(frameId: string, cdp: CdpSession, owner: FrameOwner | undefined): PageDocument {
    const known = this.#documents.get(frameId);
    if (known && !known.isGone) return known;
    const document = new PageDocument(cdp, frameId, owner, this.#script, this.#counter);
    this.#documents.set(frameId, document);
    return document;
  }

  #drop(frameId: string): void {
    this.#documents.get(frameId)?.markGone();
    for (const [id, document] of this.#documents) {
      if (document.isGone) this.#documents.delete(id);
    }
  }
}
