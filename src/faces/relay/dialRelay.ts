import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import { createWebSocketStream, WebSocket } from 'ws';
import { endWhenSilent } from '../../cdp/socketTransport';
import { HANDSHAKE_LIMIT_MS, MAX_FRAME_BYTES, PING_INTERVAL_MS } from './relayProtocol';

export function dialRelay(relayUrl: string, path: string, headers: Record<string, string> = {}): WebSocket {
  const limits = { handshakeTimeout: HANDSHAKE_LIMIT_MS, maxPayload: MAX_FRAME_BYTES, perMessageDeflate: false };
  const socket = new WebSocket(relayUrl.replace(/\/$/, '') + path, { ...limits, headers });
  // A close follows every error.
  socket.on('error', () => undefined);
  socket.once('open', () => endWhenSilent(socket, PING_INTERVAL_MS));
  return socket;
}

/** The bytes of one link. A failure of the socket ends the stream. */
export function streamOf(socket: WebSocket): Duplex {
  const stream = createWebSocketStream(socket).on('error', () => undefined);
  // TLS hands over all that was written at once, which can be more than a frame may hold.
  const write = stream._write.bind(stream);
  stream._write = (chunk: Buffer, encoding, done) => {
    const rest = chunk.subarray(MAX_FRAME_BYTES);
    const writeRest = (error?: Error | null): void =>
      error || rest.length === 0 ? done(error) : stream._write(rest, encoding, done);
    write(chunk.subarray(0, MAX_FRAME_BYTES), encoding, writeRest);
  };
  return stream;
}

export async function dialStream(relayUrl: string, path: string): Promise<Duplex> {
  const socket = dialRelay(relayUrl, path);
  const stream = streamOf(socket);
  await once(socket, 'open');
  return stream;
}
