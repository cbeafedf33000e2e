import { WebSocketServer, type RawData } from 'ws';
import { encodeToUi, MAX_MESSAGE_BYTES, SOCKET_PROTOCOL } from '../../protocol/uiWire';
import { parseJson } from '../../store/plainFiles';
import type { Backend } from '../backend';
import type { Upgrade } from '../http/face';
import { UiConnection } from './uiConnection';

const KEEP_ALIVE_MS = 30_000;

const server = new WebSocketServer({
  noServer: true,
  clientTracking: false,
  maxPayload: MAX_MESSAGE_BYTES,
  handleProtocols: () => SOCKET_PROTOCOL,
});

/** Takes over an upgrade that the owner has made. */
export function serveDashboardSocket(backend: Backend, { request, socket, head }: Upgrade): void {
  // A phone that leaves the network closes nothing, and its view would keep a tab from its agent for ever.
  request.socket.setKeepAlive(true, KEEP_ALIVE_MS);
  server.handleUpgrade(request, socket, head, (webSocket) => {
    const connection = new UiConnection(backend, (message) => webSocket.send(encodeToUi(message)));
    connection.onServerTyped.on((typed) => backend.serverQuestions?.noteTyped(typed));
    // With the default binary type, a message is one Buffer.
    webSocket.on('message', (data: RawData) => connection.receive(parseJson((data as Buffer).toString())));
    webSocket.on('error', ({ message }) => backend.host.log.warn("A dashboard's socket failed", { error: message }));
    webSocket.on('close', () => connection.close());
  });
}
