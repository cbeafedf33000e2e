import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { type Endpoint, formatEndpoint } from '../policy/urls';
import { TillerError } from '../protocol/errors';
import type { EgressGate } from './egressGate';
import { dialAny, toNetworkError, withTls } from './network';
import { splice } from './splice';
import type { UpstreamProxy } from './upstreamSettings';

const PROXY_AUTHENTICATION_REQUIRED = 407;
/** Chromium's own limit. Node's default is a sixteenth of it. */
const MAX_HEADER_BYTES = 256 * 1024;

/** Carries one of the browser's connections through an upstream HTTP proxy. */
export class UpstreamRelay {
  readonly #gate: EgressGate;
  readonly #proxy: UpstreamProxy;
  readonly #endpoint: Endpoint;
  readonly #signal: AbortSignal;

  constructor(gate: EgressGate, proxy: UpstreamProxy, endpoint: Endpoint, signal: AbortSignal) {
    this.#gate = gate;
    this.#proxy = proxy;
    this.#endpoint = endpoint;
    this.#signal = signal;
  }

  /** Opens a CONNECT tunnel to the endpoint. */
  async tunnel(): Promise<Socket> {
    const target = formatEndpoint(this.#endpoint);
    const socket = await this.#dial();
    return new Promise((resolve, reject) => {
      const headers = ['Host', target, 'Connection', 'keep-alive', ...this.#credentials()];
      request({ method: 'CONNECT', path: target, headers, signal: this.#signal, createConnection: () => socket })
        .on('connect', ({ statusCode }, _socket, head) => {
          if (statusCode === 200) {
            socket.unshift(head);
            resolve(socket);
          } else {
            socket.destroy();
            reject(this.#refusal(statusCode));
          }
        })
        .on('error', (error) => reject(this.#unreachable(error)))
        .end();
    });
  }

  /** Sends plain HTTP as proxy requests, because most proxies refuse a tunnel to port 80. Settles when it is over. */
  relayHttp(client: Socket, onReply: () => void): Promise<void> {
    return new Promise((resolve, reject) => {
      client.on('close', () => resolve());
      createServer({ maxHeaderSize: MAX_HEADER_BYTES, keepAliveTimeout: 0 })
        .on('request', (incoming, outgoing) => void this.#forward(incoming, outgoing).then(onReply, reject))
        .on('upgrade', (incoming, _client, head) => void this.#upgrade(incoming, client, head).then(onReply, reject))
        .on('clientError', reject)
        .emit('connection', client);
    });
  }

  async #forward(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const socket = await this.#dial();
    const reply = await new Promise<IncomingMessage>((resolve, reject) => {
      const forwarded = request({
        method: incoming.method,
        path: `http://${formatEndpoint(this.#endpoint).replace(/:80$/, '')}${incoming.url ?? '/'}`,
        headers: [...incoming.rawHeaders, ...this.#credentials()],
        maxHeaderSize: MAX_HEADER_BYTES,
        signal: this.#signal,
        createConnection: () => socket,
      });
      forwarded.on('response', resolve).on('error', (error) => reject(this.#unreachable(error)));
      incoming.pipe(forwarded);
    });
    const { statusCode = 0, statusMessage, rawHeaders } = reply;
    if (statusCode === PROXY_AUTHENTICATION_REQUIRED) throw this.#refusal(statusCode);
    outgoing.sendDate = false;
    outgoing.writeHead(statusCode, statusMessage, rawHeaders).flushHeaders();
    pipeline(reply, outgoing, () => socket.destroy());
  }

  async #upgrade(
    { method = 'GET', url = '/', rawHeaders }: IncomingMessage,
    client: Socket,
    head: Buffer,
  ): Promise<void> {
    const server = await this.tunnel();
    const fields = rawHeaders.map((text, index) => (index % 2 === 0 ? `${text}: ` : `${text}\r\n`));
    server.write(`${method} ${url} HTTP/1.1\r\n${fields.join('')}\r\n`, 'latin1');
    server.write(head);
    splice(client, server);
  }

  async #dial(): Promise<Socket> {
    const { host, port, usesTls } = this.#proxy;
    try {
      const socket = await dialAny(this.#gate.network, await this.#gate.resolve(host), port, this.#signal);
      return usesTls ? withTls(socket, host) : socket;
    } catch (error) {
      throw this.#unreachable(error);
    }
  }

  #credentials(): string[] {
    return this.#proxy.authorization ? ['Proxy-Authorization', this.#proxy.authorization] : [];
  }

  #unreachable(error: unknown): TillerError {
    return toNetworkError(error, `the proxy ${formatEndpoint(this.#proxy)} from ${this.#proxy.variable}`);
  }

  #refusal(status: number | undefined): TillerError {
    const { variable } = this.#proxy;
    const remedy =
      status === PROXY_AUTHENTICATION_REQUIRED
        ? `Check the user name and password in ${variable}.`
        : 'Check the address, or add the host to NO_PROXY.';
    return new TillerError(
      'network_error',
      `The proxy from ${variable} answered ${String(status)} for ${formatEndpoint(this.#endpoint)}. ${remedy}`,
    );
  }
}
