import { ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';
import type { Frame } from '../../protocol/uiMessages';
import type { Tab } from '../tab';

/** Pictures of one tab, for one viewer. A CDP session has one screencast, so each of these attaches its own. */
export class Screencast {
  readonly #tab: Tab;
  readonly #cdp: Promise<CdpSession | undefined>;
  #isClosed = false;

  constructor(tab: Tab, onFrame: (frame: Frame) => void) {
    this.#tab = tab;
    this.#cdp = this.#start(onFrame).catch(ignoreCdpError);
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    void this.#cdp
      .then((cdp) => cdp && this.#tab.session.root.send('Target.detachFromTarget', { sessionId: cdp.id }))
      .catch(ignoreCdpError);
  }

  async #start(onFrame: (frame: Frame) => void): Promise<CdpSession | undefined> {
    const { session, targetId, id } = this.#tab;
    const { sessionId } = await session.root.send('Target.attachToTarget', { targetId, flatten: true });
    const cdp = session.browser.connection.session(sessionId);
    cdp?.on('Page.screencastFrame', ({ data, metadata, sessionId: frameId }) => {
      // Acknowledged at once: an older Chromium drops frames while it waits, and the last one is never sent again.
      void cdp.send('Page.screencastFrameAck', { sessionId: frameId }).catch(ignoreCdpError);
      if (this.#isClosed) return;
      // A webview gets a Buffer as a plain object, so the bytes are copied out of it.
      const jpeg = new Uint8Array(Buffer.from(data, 'base64'));
      onFrame({ session: session.id, tab: id, jpeg, width: metadata.deviceWidth, height: metadata.deviceHeight });
    });
    // Not awaited: a page that shows a dialog or waits for its server holds the answer back.
    void cdp
      ?.send('Page.startScreencast', { format: 'jpeg', quality: session.options.pictureQuality, sendLastFrame: true })
      .catch(ignoreCdpError);
    return cdp;
  }
}
