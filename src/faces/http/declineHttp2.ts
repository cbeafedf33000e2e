import type { IncomingMessage, Server } from 'node:http';
import type { Duplex } from 'node:stream';

/**
 * Java's client, and so Selenium's, offers HTTP/2 with every plain request, and Node takes that for an upgrade.
 * This gives the server the same request again without the offer. Returns false for any other upgrade.
 */
export function declineHttp2(server: Server, request: IncomingMessage, socket: Duplex, head: Buffer): boolean {
  const { method = '', url = '', httpVersion, headers, headersDistinct } = request;
  if (headers.upgrade?.toLowerCase() !== 'h2c') return false;
  const lines = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    name === 'upgrade' ? [] : values.map((value) => `${name}: ${value}\r\n`),
  );
  const start = Buffer.from(`${method} ${url} HTTP/${httpVersion}\r\n${lines.join('')}\r\n`, 'latin1');
  socket.unshift(Buffer.concat([start, head]));
  server.emit('connection', socket);
  return true;
}
