import { createServer, type Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { createServer as createTlsServer, type Server as TlsServer } from 'node:tls';
import type { WebSocket } from 'ws';
import { messageOf } from '../../protocol/errors';
import type { Logger } from '../../protocol/host';
import type { RelayIdentity } from '../../store/relayIdentity';
import { dialRelay, streamOf } from './dialRelay';
import { END_TO_END, HANDSHAKE_LIMIT_MS } from './relayProtocol';

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 15_000;
const MAX_LINKS = 64;

/** A runtime's wait at a relay. The relay is not trusted: each link is TLS, and then HTTP with a token. */
export class RelayLink {
  /** It listens on no port, and gets each link once that is decrypted. */
  readonly server: Server = createServer();
  readonly #relayUrl: string;
  readonly #roomKey: string;
  readonly #log: Logger;
  readonly #tls: TlsServer;
  readonly #links = new Set<WebSocket>();
  #waiting: WebSocket | undefined;
  #timer: NodeJS.Timeout | undefined;
  #retryMs = FIRST_RETRY_MS;
  #isClosed = false;

  constructor(relayUrl: string, { roomKey, key, cert }: RelayIdentity, log: Logger) {
    this.#relayUrl = relayUrl;
    this.#roomKey = roomKey;
    this.#log = log;
    this.#tls = createTlsServer({ ...END_TO_END, key, cert, handshakeTimeout: HANDSHAKE_LIMIT_MS });
    this.#tls.on('tlsClientError', (_error, socket) => socket.destroy());
    const upgraded = new WeakSet<Duplex>();
    this.server.on('upgrade', (_request, socket) => upgraded.add(socket));
    this.#tls.on('secureConnection', (socket) => {
      socket.on('error', () => socket.destroy());
      setTimeout(() => upgraded.has(socket) || socket.destroy(), HANDSHAKE_LIMIT_MS).unref();
      this.server.emit('connection', socket);
    });
    this.#wait();
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    for (const socket of [this.#waiting, ...this.#links]) socket?.terminate();
  }

  #wait(): void {
    const socket = dialRelay(this.#relayUrl, '/host', { authorization: `Bearer ${this.#roomKey}` });
    let openedAt = Infinity;
    this.#waiting = socket;
    socket.on('open', () => {
      openedAt = Date.now();
      this.#log.info('Waiting at the relay');
    });
    socket.on('error', (error) => {
      if (!this.#isClosed) this.#log.warn('The relay cannot be reached', { error: messageOf(error) });
    });
    socket.on('message', (ticket: Buffer) => this.#accept(ticket.toString()));
    socket.on('close', () => {
      // Two runtimes of one data folder displace each other, and must not do so at full speed.
      const hasLasted = Date.now() - openedAt > LAST_RETRY_MS;
      this.#retryMs = hasLasted ? FIRST_RETRY_MS : Math.min(this.#retryMs * 2, LAST_RETRY_MS);
      if (!this.#isClosed) this.#timer = setTimeout(() => this.#wait(), this.#retryMs);
    });
  }

  #accept(ticket: string): void {
    if (!/^\w{1,100}$/.test(ticket) || this.#links.size >= MAX_LINKS) return;
    const socket = dialRelay(this.#relayUrl, `/accept/${ticket}`);
    this.#links.add(socket);
    socket.on('close', () => this.#links.delete(socket));
    this.#tls.emit('connection', streamOf(socket));
  }
}
