import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { createSecureContext, TLSSocket, type SecureContext } from 'node:tls';
import { readBytes } from '../../egress/socks';
import { withoutBrackets } from '../../policy/exposure';
import { ERROR_STATUS, TillerError, toTillerError } from '../../protocol/errors';
import type { ProxyReply } from '../../protocol/proxy';
import { makeCertificate } from '../../secrets/certificates';
import { loadAuthority } from '../../store/authority';
import type { Backend } from '../backend';
import { declineHttp2 } from '../http/declineHttp2';
import { refuseSocket, sendJson } from '../http/json';
import { departureOf } from '../http/router';
import { tokenIn, type Identity, type Tokens } from '../http/tokens';
import { inputOf, sendReply } from './translate';

const TLS_HANDSHAKE = 0x16;
const MAX_CERTIFICATES = 200;
const CERTIFICATE_DAYS = 365;
const PROXY_UNAUTHORIZED = 407;
const IDLE_TUNNEL_MS = 300_000;

/** Where the requests of one CONNECT go, and the request that opened it. */
interface Tunnel {
  origin: string;
  opener: IncomingMessage;
}

/** Serves proxy requests, both plain and inside tunnels that end here. No byte of a client's passes to a site as it is. */
export class ProxyServer {
  readonly #backend: Backend;
  readonly #tokens: Tokens;
  /** It listens on no port, and reads what comes through tunnels. */
  readonly #inner = createServer();
  readonly #tunnels = new Map<Duplex, Tunnel>();
  readonly #certificates = new Map<string, Promise<SecureContext>>();

  constructor(backend: Backend, tokens: Tokens) {
    this.#backend = backend;
    this.#tokens = tokens;
    this.#inner.timeout = IDLE_TUNNEL_MS;
    this.#inner.on('request', (request, response) => void this.request(request, response, departureOf(response)));
    this.#inner.on('upgrade', (request, socket, head) => {
      if (declineHttp2(this.#inner, request, socket, head)) return;
      refuse(socket, new TillerError('unsupported', 'The proxy carries no WebSockets.'));
    });
    backend.pipeline.inFlight.onStopped.on(() => {
      for (const socket of this.#tunnels.keys()) socket.end(() => socket.destroy());
    });
  }

  async request(request: IncomingMessage, response: ServerResponse, signal: AbortSignal): Promise<void> {
    try {
      const tunnel = this.#tunnels.get(request.socket);
      const identity = this.#identify(tunnel?.opener ?? request);
      const { url: target = '' } = request;
      const url = URL.parse(tunnel && target.startsWith('/') ? tunnel.origin + target : target);
      if (!url) throw new TillerError('invalid_input', 'A proxy request names a whole URL.');
      const caller = { ...identity, id: `proxy:${identity.tokenName}`, name: `Proxy (${identity.tokenName})` };
      const { data } = await this.#backend.pipeline.run(caller, 'proxy_request', await inputOf(request, url), {
        signal,
      });
      // That command's fields are these.
      sendReply(response, data as unknown as ProxyReply);
    } catch (thrown) {
      const error = toTillerError(thrown);
      const { status, headers } = refusalOf(error);
      response.setHeaders(new Map(Object.entries(headers)));
      sendJson(response, status, { error: { code: error.code, message: error.message } });
    }
  }

  async connect(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const authority = /^[^/@\s]+:\d+$/.test(request.url ?? '') ? request.url : undefined;
    const host = URL.parse(`https://${authority ?? ''}`)?.hostname;
    try {
      this.#admitTunnel(request);
      if (!host) throw new TillerError('invalid_input', 'CONNECT takes a host and a port.');
    } catch (error) {
      refuse(socket, toTillerError(error));
      return;
    }
    socket.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    socket.unshift(head);
    const first = await readBytes(request.socket, 1).catch(() => undefined);
    if (!first) return void socket.destroy();
    socket.unshift(first);
    const isTls = first[0] === TLS_HANDSHAKE;
    const inner = isTls
      ? new TLSSocket(socket, { isServer: true, secureContext: await this.#certificateFor(host) })
      : socket;
    this.#tunnels.set(inner, { origin: `${isTls ? 'https' : 'http'}://${authority ?? ''}`, opener: request });
    inner.on('error', () => inner.destroy()).on('close', () => this.#tunnels.delete(inner));
    this.#inner.emit('connection', inner);
  }

  #admitTunnel(request: IncomingMessage): void {
    const { access, killSwitch, options } = this.#backend;
    const identity = this.#identify(request);
    access.refresh();
    access.require(identity, 'proxy');
    killSwitch.admit();
    if (!options.proxyHttps) throw new TillerError('forbidden', 'CONNECT is refused, since proxyHttps is off.');
  }

  #identify({ headers }: IncomingMessage): Identity {
    const identity = this.#tokens.identify(tokenIn(headers['proxy-authorization']) ?? '');
    if (identity) return identity;
    throw new TillerError('unauthorized', 'Give the proxy a token as its password, as in curl -U tiller:TOKEN.');
  }

  #certificateFor(host: string): Promise<SecureContext> {
    const make = async (): Promise<SecureContext> => {
      const issuer = await loadAuthority(this.#backend.options.dataDir);
      const request = { name: 'Tiller proxy', host: withoutBrackets(host), days: CERTIFICATE_DAYS, issuer };
      return createSecureContext(await makeCertificate(request));
    };
    if (this.#certificates.size >= MAX_CERTIFICATES) this.#certificates.clear();
    const context = this.#certificates.get(host) ?? make();
    this.#certificates.set(host, context);
    context.catch(() => this.#certificates.delete(host));
    return context;
  }
}

function refusalOf({ code }: TillerError): { status: number; headers: Record<string, string> } {
  const headers = { 'X-Tiller-Error': code };
  if (code !== 'unauthorized') return { status: ERROR_STATUS[code], headers };
  return { status: PROXY_UNAUTHORIZED, headers: { ...headers, 'proxy-authenticate': 'Basic realm="Tiller"' } };
}

function refuse(socket: Duplex, error: TillerError): void {
  const { status, headers } = refusalOf(error);
  refuseSocket(socket, error, status, headers);
}
