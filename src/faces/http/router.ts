import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { unescape } from 'node:querystring';
import type { Duplex } from 'node:stream';
import { hasCode, TillerError, toTillerError } from '../../protocol/errors';
import type { Logger } from '../../protocol/host';
import type { Options } from '../../protocol/options';
import { admitRequest } from './admitRequest';
import { declineHttp2 } from './declineHttp2';
import type { Face, Handler, Proxy, Route } from './face';
import { refuseSocket, sendError } from './json';
import type { Identity, Tokens } from './tokens';

type Params = Record<string, string>;

/** What a private network adds. */
export interface Neighbourhood {
  /** More names of this machine. */
  readonly names?: readonly string[];
  /** Who sent a request that has no token, if that network knows and it is enough. */
  readonly vouch?: (request: IncomingMessage) => Promise<Identity | undefined>;
}

/** Takes every request and upgrade on the port through the same checks, then to its face. */
export class Router {
  /** Awaited before a path is found unknown, so that a runtime which starts late can mount its faces. */
  onUnknownPath: (() => Promise<unknown>) | undefined;
  readonly #listenHost: string;
  readonly #publicUrl: URL | undefined;
  readonly #around: Neighbourhood;
  readonly #tokens: Tokens;
  readonly #log: Logger;
  readonly #faces: Face[] = [];
  readonly #upgraded = new Set<Duplex>();

  constructor(server: Server, { host, publicUrl }: Options, tokens: Tokens, log: Logger, around: Neighbourhood = {}) {
    this.#around = around;
    this.#listenHost = host;
    this.#publicUrl = publicUrl === undefined ? undefined : new URL(publicUrl);
    this.#tokens = tokens;
    this.#log = log;
    server.on('request', (request, response) => {
      this.#serve(request, response).catch((error: unknown) => sendError(response, this.#toRefusal(error)));
    });
    server.on('upgrade', (request, socket, head) => {
      if (declineHttp2(server, request, socket, head)) return;
      this.#takeOver(socket, () => this.#upgrade(request, socket, head));
    });
    server.on('connect', (request, socket, head) => {
      this.#takeOver(socket, async () => (await this.#proxy()).connect(request, socket, head));
    });
  }

  mount(...faces: Face[]): void {
    this.#faces.push(...faces);
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#faces.map(async (face) => face.close?.()));
    for (const socket of this.#upgraded) socket.destroy();
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const signal = departureOf(response);
    if (/^https?:\/\//i.test(request.url ?? '')) return (await this.#proxy()).request(request, response, signal);
    const url = admitRequest(request, this.#listenHost, this.#publicUrl, this.#around.names);
    const matches = await this.#match(url, (face) => face.routes);
    const method = request.method === 'HEAD' ? 'GET' : request.method;
    const match = matches.find(({ route }) => route.method === method);
    if (match) {
      const { route, params } = match;
      await this.#run(route, { request, response, url, params, signal }).catch((error: unknown) => {
        if (hasCode(error, 'unauthorized')) pointToOAuth(route, request, response);
        throw error;
      });
      return;
    }
    if (!matches.some(({ route }) => route.isPublic)) await this.#identify(request);
    if (matches.length === 0) throw unknownPath(url);
    const allowed = matches.map(({ route }) => route.method).join(', ');
    response.setHeader('allow', allowed);
    throw new TillerError('method_not_allowed', `This route does not take ${method ?? 'that'}. Use ${allowed}.`);
  }

  #takeOver(socket: Duplex, serve: () => Promise<void>): void {
    // The server stops listening to such a socket, and an error with no listener would end the process.
    socket.on('error', () => socket.destroy());
    socket.on('close', () => this.#upgraded.delete(socket));
    this.#upgraded.add(socket);
    serve().catch((error: unknown) => refuseSocket(socket, this.#toRefusal(error)));
  }

  async #proxy(): Promise<Proxy> {
    const find = (): Proxy | undefined => this.#faces.find(({ proxy }) => proxy)?.proxy;
    const proxy = find() ?? (await this.onUnknownPath?.().then(find));
    if (proxy) return proxy;
    throw new TillerError('forbidden', 'This Tiller is not a proxy. Start it with --proxy, or ask for a path on it.');
  }

  async #upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const url = admitRequest(request, this.#listenHost, this.#publicUrl, this.#around.names);
    const [match] = await this.#match(url, (face) => face.upgrades);
    if (!match) {
      await this.#identify(request);
      throw new TillerError('not_found', 'This path takes no upgrade. Send the request without an Upgrade header.');
    }
    if (!socket.destroyed) await this.#run(match.route, { request, socket, head, url, params: match.params });
  }

  async #run<Input extends { request: IncomingMessage }>(handler: Handler<Input>, input: Input): Promise<void> {
    if (handler.isPublic) await handler.handle(input);
    else await handler.handle(input, await this.#identify(input.request, handler.resource?.audience));
  }

  async #identify(request: IncomingMessage, audience?: string): Promise<Identity> {
    const vouched = request.headers.authorization === undefined ? await this.#around.vouch?.(request) : undefined;
    return vouched ?? this.#tokens.authenticate(request, audience);
  }

  async #match<Kind extends { path: string }>(
    url: URL,
    routesOf: (face: Face) => readonly Kind[] | undefined,
  ): Promise<{ route: Kind; params: Params }[]> {
    const find = (): { route: Kind; params: Params }[] =>
      this.#faces
        .flatMap((face) => routesOf(face) ?? [])
        .flatMap((route) => {
          const params = matchPath(route.path, url.pathname);
          return params ? [{ route, params }] : [];
        });
    const known = find();
    if (known.length > 0) return known;
    await this.onUnknownPath?.();
    return find();
  }

  #toRefusal(thrown: unknown): TillerError {
    const error = toTillerError(thrown);
    if (error !== thrown) this.#log.error('A request failed unexpectedly', { error: error.message });
    return error;
  }
}

/** Aborts if the client leaves before the response is complete. */
export function departureOf(response: ServerResponse): AbortSignal {
  const departure = new AbortController();
  response.on('close', () => {
    if (!response.writableFinished) departure.abort();
  });
  return departure.signal;
}

/** Tells a client where to learn how to get a token (RFC 9728). */
function pointToOAuth(route: Route, request: IncomingMessage, response: ServerResponse): void {
  if (route.isPublic || !route.resource || response.headersSent) return;
  const error = request.headers.authorization === undefined ? '' : 'error="invalid_token", ';
  response.setHeader(
    'www-authenticate',
    `Bearer ${error}resource_metadata="${route.resource.metadataUrlFor(request)}"`,
  );
}

function unknownPath({ pathname }: URL): TillerError {
  return new TillerError('not_found', `There is no route ${pathname.slice(0, 200)}. Tools are at POST /v1/tools/NAME.`);
}

export function matchPath(pattern: string, pathname: string): Params | undefined {
  if (pattern.endsWith('/*')) return pathname.startsWith(pattern.slice(0, -1)) ? {} : undefined;
  const expected = pattern.split('/');
  const given = pathname.replace(/(?<=.)\/$/, '').split('/');
  if (given.length !== expected.length) return undefined;
  const params: Params = {};
  for (const [index, segment] of given.entries()) {
    const wanted = expected[index];
    if (wanted?.startsWith(':') && segment !== '') params[wanted.slice(1)] = unescape(segment);
    else if (wanted !== segment) return undefined;
  }
  return params;
}
