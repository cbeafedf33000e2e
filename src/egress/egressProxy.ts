import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { type Endpoint, endpointOf, formatEndpoint } from '../policy/urls';
import type { Unsubscribe } from '../protocol/emitter';
import { messageOf, TillerError, toTillerError } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import type { EgressGate, Route } from './egressGate';
import { dialAny, toNetworkError } from './network';
import { readBytes, readSocksRequest, SOCKS_FAILED, SOCKS_GRANTED } from './socks';
import { splice } from './splice';
import { UpstreamRelay } from './upstreamRelay';

const MAX_FAILURES = 256;
const TLS_HANDSHAKE = 0x16;

/**
 * The only way out for one session's browser. It speaks SOCKS5, so it never parses or invents a reply:
 * a site's bytes pass unchanged, and a refusal is a failed connection.
 */
export class EgressProxy {
  /** As Chromium's `--proxy-server` takes it. */
  readonly server: string;
  /** The session's own rules. It throws to refuse, before the name is looked up. */
  admit: (endpoint: Endpoint) => Promise<void> = () => Promise.resolve();
  readonly #gate: EgressGate;
  readonly #log: Logger;
  readonly #listener: Server;
  readonly #releasePort: Unsubscribe;
  readonly #clients = new Map<Socket, Endpoint | undefined>();
  readonly #failures = new Map<string, TillerError>();
  #closing: Promise<void> | undefined;

  static async start(gate: EgressGate, log: Logger): Promise<EgressProxy> {
    const listener = createServer({ noDelay: true }).listen(0, '127.0.0.1');
    try {
      await once(listener, 'listening');
    } catch (error) {
      const message = `The session's proxy could not listen on 127.0.0.1: ${messageOf(error)}. Close a session and retry.`;
      throw new TillerError('listen_failed', message, { cause: error });
    }
    return new EgressProxy(gate, log, listener);
  }

  private constructor(gate: EgressGate, log: Logger, listener: Server) {
    // A server that listens on TCP always has a port.
    const { port } = listener.address() as AddressInfo;
    this.server = `socks5://127.0.0.1:${port}`;
    this.#gate = gate;
    this.#log = log;
    this.#listener = listener;
    this.#releasePort = gate.reservePort(port);
    listener.on('connection', (client) => void this.#accept(client));
    listener.on('error', (error) => log.warn('The egress proxy missed a connection', { error: error.message }));
  }

  /** Why the latest connection to this URL's host and port failed, if it did. */
  failureFor(url: string): TillerError | undefined {
    const parsed = URL.parse(url);
    const endpoint = parsed ? endpointOf(parsed) : undefined;
    return endpoint && this.#failures.get(formatEndpoint(endpoint));
  }

  /** It makes no connection. A name that cannot be resolved here passes, since another machine's browser may know it. */
  async refusalOfAddress(url: URL): Promise<TillerError | undefined> {
    const endpoint = endpointOf(url);
    if (!endpoint) return undefined;
    const failure = await this.#gate.route(endpoint).then(() => undefined, toTillerError);
    if (failure && failure.code !== 'network_error') return failure;
    this.#failures.delete(formatEndpoint(endpoint));
    return undefined;
  }

  /** For a request that was stopped before it came here. */
  noteRefusal(url: string, refusal: TillerError): void {
    const endpoint = endpointOf(new URL(url));
    if (endpoint) this.#remember(formatEndpoint(endpoint), refusal);
  }

  /** Ends open connections, which the browser would otherwise go on using. */
  cut(matches: (endpoint: Endpoint) => boolean): void {
    for (const [client, endpoint] of this.#clients) {
      if (endpoint && matches(endpoint)) client.destroy();
    }
  }

  close(): Promise<void> {
    this.#closing ??= new Promise<void>((resolve) => {
      this.#listener.close(() => resolve());
      for (const client of this.#clients.keys()) client.destroy();
    }).then(this.#releasePort);
    return this.#closing;
  }

  async #accept(client: Socket): Promise<void> {
    const lifetime = new AbortController();
    this.#clients.set(client, undefined);
    // Browsers reset connections all the time, and `close` follows every error.
    client.on('error', () => undefined);
    client.on('close', () => {
      this.#clients.delete(client);
      lifetime.abort();
    });
    try {
      await this.#serve(client, await readSocksRequest(client), lifetime.signal);
    } catch (error) {
      this.#log.debug('The egress proxy dropped a connection', { reason: messageOf(error) });
      client.destroySoon();
    }
  }

  async #serve(client: Socket, endpoint: Endpoint, signal: AbortSignal): Promise<void> {
    const target = formatEndpoint(endpoint);
    let isGranted = false;
    if (!signal.aborted) this.#clients.set(client, endpoint);
    try {
      await this.admit(endpoint);
      const route = await this.#gate.route(endpoint);
      if (route.mayUseUpstream) {
        // Which proxy to use, and how, depends on what the browser sends first.
        isGranted = true;
        client.write(SOCKS_GRANTED);
        await this.#serveByUpstream(client, endpoint, route, signal);
      } else {
        const server = await dialAny(this.#gate.network, route.addresses, endpoint.port, signal);
        this.#failures.delete(target);
        client.write(SOCKS_GRANTED);
        splice(client, server);
      }
    } catch (error) {
      // The browser often opens a connection and then has no use for it.
      if (signal.aborted || !client.writable) throw error;
      if (!isGranted) client.write(SOCKS_FAILED);
      throw this.#remember(target, toNetworkError(error, target));
    }
  }

  async #serveByUpstream(client: Socket, endpoint: Endpoint, route: Route, signal: AbortSignal): Promise<void> {
    const firstByte = await readBytes(client, 1);
    client.unshift(firstByte);
    const isEncrypted = firstByte[0] === TLS_HANDSHAKE;
    const proxy = this.#gate.upstream.proxyFor(isEncrypted);
    const relay = proxy && new UpstreamRelay(this.#gate, proxy, endpoint, signal);
    const forgetFailure = (): void => void this.#failures.delete(formatEndpoint(endpoint));

    if (relay && !isEncrypted) return relay.relayHttp(client, forgetFailure);
    if (!relay && route.lookupFailure) throw route.lookupFailure;
    const server = await (relay?.tunnel() ?? dialAny(this.#gate.network, route.addresses, endpoint.port, signal));
    forgetFailure();
    splice(client, server);
  }

  #remember(target: string, failure: TillerError): TillerError {
    this.#failures.delete(target);
    this.#failures.set(target, failure);
    const [oldest = target] = this.#failures.keys();
    if (this.#failures.size > MAX_FAILURES) this.#failures.delete(oldest);
    return failure;
  }
}
