import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { WebSocketServer, type WebSocket } from 'ws';
import { endWhenSilent } from '../../cdp/socketTransport';
import { TillerError } from '../../protocol/errors';
import { randomToken } from '../../store/storedTokens';
import { refuseSocket, sendJson } from '../http/json';
import { streamOf } from './dialRelay';
import { HANDSHAKE_LIMIT_MS, MAX_FRAME_BYTES, PING_INTERVAL_MS, roomOf } from './relayProtocol';

const MAX_CONNECTIONS = 900;
const MAX_PER_ADDRESS = 200;
const MAX_WAITING_IN_A_ROOM = 16;

/** Joins agents to runtimes. It holds no key, stores nothing, and sees only ciphertext. */
export class RelayServer {
  readonly server: Server;
  readonly #handshaker = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES });
  readonly #hosts = new Map<string, WebSocket>();
  /** By ticket. */
  readonly #waiting = new Map<string, { room: string; stream: Duplex }>();
  readonly #counts = new Map<string | undefined, number>();

  constructor() {
    const timeouts = { requestTimeout: HANDSHAKE_LIMIT_MS, connectionsCheckingInterval: HANDSHAKE_LIMIT_MS / 2 };
    this.server = createServer(timeouts, (_request, response) => sendJson(response, 200, { name: 'tiller-relay' }));
    this.server.maxConnections = MAX_CONNECTIONS;
    this.server.timeout = HANDSHAKE_LIMIT_MS;
    this.server.on('connection', (socket) => this.#count(socket));
    this.server.on('upgrade', (request, socket, head) => {
      socket.on('error', () => socket.destroy());
      const serve = this.#route(request);
      if (serve instanceof TillerError) refuseSocket(socket, serve);
      else this.#handshaker.handleUpgrade(request, socket, head, (webSocket) => serve(watched(webSocket)));
    });
  }

  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve));
    for (const client of this.#handshaker.clients) client.terminate();
    this.server.closeAllConnections();
    await closed;
  }

  #count(socket: Socket): void {
    const { remoteAddress } = socket;
    const change = (by: number): number => {
      const count = (this.#counts.get(remoteAddress) ?? 0) + by;
      if (count > 0) this.#counts.set(remoteAddress, count);
      else this.#counts.delete(remoteAddress);
      return count;
    };
    socket.once('close', () => change(-1));
    if (change(1) > MAX_PER_ADDRESS) socket.destroy();
  }

  #route({ url = '', headers }: IncomingMessage): TillerError | ((socket: WebSocket) => void) {
    const [, role, name = ''] = /\/(host|join|accept)(?:\/(\w+))?$/.exec(url) ?? [];
    const roomKey = /^Bearer (\w{32,})$/.exec(headers.authorization ?? '')?.[1];
    if (role === 'host' && roomKey) return (socket) => this.#host(roomOf(roomKey), socket);
    if (role === 'accept' && this.#waiting.has(name)) return (socket) => this.#accept(name, socket);
    if (role !== 'join' || !this.#hosts.has(name)) return new TillerError('not_found', 'No runtime waits there.');
    const isFull = [...this.#waiting.values()].filter(({ room }) => room === name).length >= MAX_WAITING_IN_A_ROOM;
    return isFull ? new TillerError('limit_reached', 'Too many are waiting.') : (socket) => this.#join(name, socket);
  }

  /** The latest wins, since the one before may be half open. */
  #host(room: string, socket: WebSocket): void {
    this.#hosts.get(room)?.terminate();
    this.#hosts.set(room, socket);
    socket.on('message', () => socket.terminate());
    socket.on('close', () => {
      if (this.#hosts.get(room) === socket) this.#hosts.delete(room);
    });
  }

  #join(room: string, socket: WebSocket): void {
    const ticket = randomToken();
    this.#waiting.set(ticket, { room, stream: streamOf(socket) });
    const timer = setTimeout(() => this.#waiting.has(ticket) && socket.terminate(), HANDSHAKE_LIMIT_MS);
    socket.on('close', () => {
      clearTimeout(timer);
      this.#waiting.delete(ticket);
    });
    this.#hosts.get(room)?.send(ticket);
  }

  #accept(ticket: string, socket: WebSocket): void {
    const [agent, runtime] = [this.#waiting.get(ticket)?.stream, streamOf(socket)];
    this.#waiting.delete(ticket);
    if (!agent) {
      runtime.destroy();
      return;
    }
    agent.on('close', () => runtime.end()).pipe(runtime);
    runtime.on('close', () => agent.end()).pipe(agent);
  }
}

function watched(socket: WebSocket): WebSocket {
  endWhenSilent(socket, PING_INTERVAL_MS);
  return socket.on('error', () => socket.terminate());
}
