import { once } from 'node:events';
import type { Logger } from '../protocol/host';
import { CdpConnection } from './cdpConnection';
import { endWhenSilent, socketTransport } from './socketTransport';

const PING_INTERVAL_MS = 15_000;
const MAX_MESSAGE_BYTES = 256 * 1024 * 1024;

/** Connects to a browser's own debugging socket. */
export async function dialBrowser(
  address: string,
  handshakeTimeout: number,
  log: Logger,
  headers: Record<string, string> = {},
): Promise<CdpConnection> {
  const { WebSocket } = await import('ws');
  const socket = new WebSocket(address, {
    headers,
    handshakeTimeout,
    perMessageDeflate: false,
    maxPayload: MAX_MESSAGE_BYTES,
  });
  socket.on('error', (error) => log.debug("A browser's socket failed", { error: error.message }));
  await once(socket, 'open');
  endWhenSilent(socket, PING_INTERVAL_MS);
  return new CdpConnection(socketTransport(socket), log);
}
