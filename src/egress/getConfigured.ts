import { request, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { endpointOf, formatEndpoint, type Endpoint } from '../policy/urls';
import { TillerError } from '../protocol/errors';
import type { EgressGate } from './egressGate';
import { dialAny, toNetworkError, withTls } from './network';
import { UpstreamRelay } from './upstreamRelay';

const MAX_BODY_BYTES = 4 * 1024 * 1024;

export interface Answer {
  status: number;
  body: string;
}

/**
 * Asks a service that the owner configured. No browser takes part, so the service may be on a private address that
 * stays closed to pages. No redirect is followed, since the owner did not choose where it leads.
 */
export async function getConfigured(
  gate: EgressGate,
  url: URL,
  headers: Record<string, string>,
  signal: AbortSignal,
): Promise<Answer> {
  const endpoint = endpointOf(url);
  if (!endpoint) throw new TillerError('invalid_config', `${url.host} is no host. Check the address.`);
  let socket: Socket | undefined;
  try {
    socket = await connect(gate, endpoint, url.protocol === 'https:', signal);
    const reply = await new Promise<IncomingMessage>((resolve, reject) => {
      const auth = url.username ? unescape(`${url.username}:${url.password}`) : undefined;
      const path = url.pathname + url.search;
      request({ path, auth, signal, headers: { ...headers, host: url.host }, createConnection: () => socket }, resolve)
        .on('error', reject)
        .end();
    });
    return { status: reply.statusCode ?? 0, body: await bodyOf(reply) };
  } catch (error) {
    throw toNetworkError(error, formatEndpoint(endpoint));
  } finally {
    socket?.destroy();
  }
}

async function connect(gate: EgressGate, endpoint: Endpoint, usesTls: boolean, signal: AbortSignal): Promise<Socket> {
  const { host, port } = endpoint;
  const route = await gate.route(endpoint, { isOwnersChoice: true });
  const proxy = route.mayUseUpstream ? gate.upstream.proxyFor(usesTls) : undefined;
  if (!proxy && route.lookupFailure) throw route.lookupFailure;
  const socket = await (proxy
    ? new UpstreamRelay(gate, proxy, endpoint, signal).tunnel()
    : dialAny(gate.network, route.addresses, port, signal));
  return usesTls ? withTls(socket, host) : socket;
}

async function bodyOf(reply: AsyncIterable<Buffer>): Promise<string> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const part of reply) {
    size += part.length;
    if (size > MAX_BODY_BYTES) throw new TillerError('too_large', `The reply is larger than ${MAX_BODY_BYTES} bytes.`);
    parts.push(part);
  }
  return Buffer.concat(parts).toString();
}
