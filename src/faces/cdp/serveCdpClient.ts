import path from 'node:path';
import { WebSocketServer, type WebSocket } from 'ws';
import { RawClientSites } from '../../browser/approvals/rawClientSites';
import { heldError } from '../../browser/control/control';
import { watchPauses } from '../../browser/debuggerPause';
import type { Session } from '../../browser/session';
import type { Tab } from '../../browser/tab';
import type { ClientLimits } from '../../cdp/clientRules';
import { HubClient } from '../../cdp/hubClient';
import type { Suspension } from '../../cdp/suspension';
import type { CdpTransport } from '../../cdp/transport';
import { messageOf } from '../../protocol/errors';
import { resolveInRoots } from '../../store/roots';
import type { Backend } from '../backend';
import type { Upgrade } from '../http/face';
import { overseeClient } from './overseeClient';

/** Under the 100 MiB at which Chromium drops its pipe, and over Playwright's largest upload. */
const MAX_MESSAGE_BYTES = 80 * 1024 * 1024;
const MAX_UNREAD_BYTES = 256 * 1024 * 1024;

const handshaker = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: MAX_MESSAGE_BYTES });

/** A person's own debugger stays while they hold the tab, since that is how they reach a breakpoint. */
const NEVER_SUSPENDED: Suspension = { reason: () => undefined, onChange: () => () => undefined };

/** Completes the upgrade, and relays between the client and the session until either goes. */
export function serveCdpClient(backend: Backend, session: Session, upgrade: Upgrade, debugged?: Tab): void {
  const { host, options, access, killSwitch } = backend;
  const { request, socket, head } = upgrade;
  handshaker.handleUpgrade(request, socket, head, (webSocket) => {
    const release = session.hold();
    session.cdpClients++;
    const stopWatching = session.onClosing.on(() => webSocket.close(1001, 'The session has closed.'));
    const stopFollowing = access.onChange.on(() => {
      if (!debugged && !access.has(session.creator, 'cdp')) webSocket.terminate();
    });
    // A closing handshake would wait on the client.
    const stopObeying = killSwitch.onStop.on(() => {
      if (!debugged) webSocket.terminate();
    });
    webSocket.on('error', (error) => host.log.warn('A CDP client failed', { error: error.message }));
    host.log.info('CDP client connected', { session: session.id });
    const limits: ClientLimits = {
      downloadPath: path.join(session.browser.filesDir, 'downloads'),
      opensInBackground: session.hasWindow,
      beforeCall: debugged ? undefined : overseeClient(backend, session),
      onlyTab: debugged?.targetId,
      sites: debugged ? undefined : new RawClientSites(session),
      resolveUpload: (file) => resolveInRoots(file, host.roots(), options, 'read'),
    };
    const suspension = debugged ? NEVER_SUSPENDED : suspensionOf(session);
    const client = new HubClient(session.browser.connection, transportOver(webSocket), limits, suspension);
    client.onAttach.on(({ cdp, targetId }) => watchPauses(session, cdp, targetId));
    client
      .serve()
      .catch((error: unknown) => host.log.error('A CDP client was not let go cleanly', { error: messageOf(error) }))
      .finally(() => {
        release();
        session.cdpClients--;
        stopWatching();
        stopFollowing();
        stopObeying();
        host.log.info('CDP client left', { session: session.id });
      });
  });
}

function suspensionOf({ control }: Session): Suspension {
  return {
    reason() {
      const [held] = control.heldTabs;
      return held && heldError(held);
    },
    onChange: (listener) => control.onChange.on(listener),
  };
}

function transportOver(webSocket: WebSocket): CdpTransport {
  return {
    send(message) {
      if (webSocket.bufferedAmount > MAX_UNREAD_BYTES) webSocket.terminate();
      else webSocket.send(message);
    },
    listen(onMessage, onClose) {
      webSocket.on('message', (data: Buffer) => onMessage(data.toString()));
      webSocket.on('close', onClose);
    },
    close: () => webSocket.close(),
  };
}
