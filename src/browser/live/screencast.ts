import { setTimeout as sleep } from 'node:timers/promises';
import { ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';
import type { PictureSize } from '../../protocol/uiLive';
import type { Frame } from '../../protocol/uiMessages';
import type { Tab } from '../tab';
import { Sharpener, type Picture } from './sharpener';

const RETRY_MS = 100;

/** Pictures of one tab, for one viewer. A CDP session has one screencast, so each of these attaches its own. */
export class Screencast {
  readonly #tab: Tab;
  readonly #cdp: Promise<CdpSession | undefined>;
  readonly #sharpener: Sharpener;
  #isClosed = false;

  constructor(tab: Tab, room: PictureSize, onFrame: (frame: Frame) => void) {
    this.#tab = tab;
    this.#sharpener = new Sharpener(tab, room, (picture) => onFrame(toFrame(tab, picture)));
    this.#cdp = this.#start(room).catch(ignoreCdpError);
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#sharpener.close();
    void this.#cdp
      .then((cdp) => cdp && this.#tab.session.root.send('Target.detachFromTarget', { sessionId: cdp.id }))
      .catch(ignoreCdpError);
  }

  async #start(room: PictureSize): Promise<CdpSession | undefined> {
    const { session, targetId } = this.#tab;
    const cdp = await session.browser.connection.attach(targetId);
    cdp?.on('Page.screencastFrame', ({ data, metadata, sessionId: frameId }) => {
      // Acknowledged at once: an older Chromium drops frames while it waits, and the last one is never sent again.
      void cdp.send('Page.screencastFrameAck', { sessionId: frameId }).catch(ignoreCdpError);
      if (this.#isClosed) return;
      const view = { width: metadata.deviceWidth, height: metadata.deviceHeight };
      this.#sharpener.push({ base64: data, view, pageScale: metadata.pageScaleFactor || 1 });
    });
    // Not awaited: a page that shows a dialog or waits for its server holds the answer back.
    if (cdp) void this.#ask(cdp, room);
    return cdp;
  }

  /** Chromium refuses while one page is replacing another. */
  async #ask(cdp: CdpSession, { width, height }: PictureSize): Promise<void> {
    const quality = this.#tab.session.options.pictureQuality;
    const request = { format: 'jpeg', quality, maxWidth: width, maxHeight: height, sendLastFrame: true } as const;
    while (!this.#isClosed && !this.#tab.signal.aborted) {
      const hasStarted = await cdp.send('Page.startScreencast', request).then(() => true, ignoreCdpError);
      if (hasStarted) return;
      await sleep(RETRY_MS);
    }
  }
}

function toFrame({ session, id }: Tab, { base64, view, pageScale }: Picture): Frame {
  // A webview gets a Buffer as a plain object, so the bytes are copied out of it.
  const jpeg = new Uint8Array(Buffer.from(base64, 'base64'));
  return { session: session.id, tab: id, jpeg, width: view.width / pageScale, height: view.height / pageScale };
}
