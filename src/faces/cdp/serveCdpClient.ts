import { WebSocketServer } from 'ws';
import type { Session } from '../../browser/session';
import type { Tab } from '../../browser/tab';
import { socketTransport } from '../../cdp/socketTransport';
import { serveRawClient } from '../../commands/raw/serveRawClient';
import type { Backend } from '../backend';
import type { Upgrade } from '../http/face';

/** Under the 100 MiB at which Chromium drops its pipe, and over Playwright's largest upload. */
const MAX_MESSAGE_BYTES = 80 * 1024 * 1024;

const handshaker = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: MAX_MESSAGE_BYTES });

/** Completes the upgrade, and relays between the client and the session until either goes. */
export function serveCdpClient(backend: Backend, session: Session, upgrade: Upgrade, debugged?: Tab): void {
  const { host, access, killSwitch } = backend;
  const { request, socket, head } = upgrade;
  handshaker.handleUpgrade(request, socket, head, (webSocket) => {
    const undo = [
      session.hold(),
      session.onClosing.on(() => webSocket.close(1001, 'The session has closed.')),
      access.onChange.on(() => {
        if (!debugged && !access.has(session.creator, 'cdp')) webSocket.terminate();
      }),
      // A closing handshake would wait on the client.
      killSwitch.onStop.on(() => {
        if (!debugged) webSocket.terminate();
      }),
    ];
    webSocket.on('error', (error) => host.log.warn('A CDP client failed', { error: error.message }));
    host.log.info('CDP client connected', { session: session.id });
    const client = { transport: socketTransport(webSocket), name: 'CDP client', caller: session.creator, debugged };
    void serveRawClient(backend, session, client).then(() => {
      for (const unsubscribe of undo) unsubscribe();
      host.log.info('CDP client left', { session: session.id });
    });
  });
}
