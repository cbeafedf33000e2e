import type { WebSocket } from 'ws';
import type { CdpTransport } from './transport';

const MAX_UNREAD_BYTES = 256 * 1024 * 1024;

export function socketTransport(webSocket: WebSocket): CdpTransport {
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

/** Ends a socket whose other side has gone without a word, as over a sleep or a change of network. */
export function endWhenSilent(webSocket: WebSocket, intervalMs: number): void {
  let wasHeard = true;
  const check = (): void => {
    if (wasHeard) webSocket.ping();
    else webSocket.terminate();
    wasHeard = false;
  };
  // If this process was the one that stalled, what has arrived meanwhile is read first.
  const timer = setInterval(() => setImmediate(check), intervalMs).unref();
  for (const event of ['pong', 'message']) webSocket.on(event, () => (wasHeard = true));
  webSocket.on('close', () => clearInterval(timer));
}
