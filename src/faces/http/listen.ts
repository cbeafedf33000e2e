import { once } from 'node:events';
import type { Server } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { isLoopbackHost, MIN_EXPOSED_TOKEN_LENGTH, withoutBrackets } from '../../policy/exposure';
import { hasCode, messageOf, TillerError } from '../../protocol/errors';
import type { Options } from '../../protocol/options';

export const DEFAULT_PORT = 3210;
const LOOPBACK_FOR_ANY: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

/** Refuses a token that no header could carry, and an exposed port with a token that is weak or was not chosen. */
export function checkExposure({ host, token }: Pick<Options, 'host' | 'token'>): void {
  if (token !== undefined && !/^[!-~]+$/.test(token)) {
    throw new TillerError('invalid_config', 'A token must be ASCII letters, digits or punctuation, with no spaces.');
  }
  if (isLoopbackHost(host) || (token?.length ?? 0) >= MIN_EXPOSED_TOKEN_LENGTH) return;
  throw new TillerError(
    'invalid_config',
    `Listening on "${host}" reaches beyond loopback, which needs a chosen token of ${MIN_EXPOSED_TOKEN_LENGTH} ` +
      'characters or more. Set token or tokenFile, or leave host at 127.0.0.1.',
  );
}

/** Listens on the configured port, or else on the default one or a free one. Returns the origin to reach it at. */
export async function listen(server: Server, { host, port }: Pick<Options, 'host' | 'port'>): Promise<string> {
  const listenOn = (chosen: number): Promise<unknown> =>
    once(server.listen(chosen, withoutBrackets(host)), 'listening');
  try {
    await listenOn(port ?? DEFAULT_PORT).catch((error: unknown) => {
      if (port !== undefined || !hasCode(error, 'EADDRINUSE', 'EACCES')) throw error;
      return listenOn(0);
    });
  } catch (error) {
    const message = hasCode(error, 'EADDRINUSE')
      ? `Port ${port ?? 0} is in use. Stop the program that has it, or set another port (0 picks a free one).`
      : `Could not listen on ${host}: ${messageOf(error)}. Check the host and port options.`;
    throw new TillerError('listen_failed', message, { cause: error });
  }
  // A listening TCP server always has an address and a port.
  const bound = server.address() as AddressInfo;
  const address = LOOPBACK_FOR_ANY[bound.address] ?? bound.address;
  return `http://${isIPv6(address) ? `[${address}]` : address}:${bound.port}`;
}
