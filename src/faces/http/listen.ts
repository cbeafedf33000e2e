import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { isExposed, isLoopbackHost, MIN_EXPOSED_TOKEN_LENGTH, withoutBrackets } from '../../policy/exposure';
import { hasCode, messageOf, TillerError } from '../../protocol/errors';
import type { Options } from '../../protocol/options';

export const DEFAULT_PORT = 3210;
/** A listener on one of these answers at localhost, the one place where OAuth may go without TLS. */
const HOSTS_WITH_LOCALHOST = ['localhost', '127.0.0.1', '::1', '0.0.0.0', '::'];
const LOOPBACK_FOR_ANY: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

/** Refuses a token that no header could carry, and an exposed port with a token that is weak or was not chosen. */
export function checkExposure(
  options: Pick<Options, 'host' | 'token' | 'oauth' | 'publicUrl'> & Partial<Options>,
): void {
  const { host, token, oauth, publicUrl, tailscale } = options;
  if (!tailscale && (options.tailscaleUsers?.length || (options.tailscalePublish ?? 'off') !== 'off')) {
    throw new TillerError('invalid_config', 'tailscalePublish and tailscaleUsers need tailscale. Turn that on too.');
  }
  if (token !== undefined && !/^[!-~]+$/.test(token)) {
    throw new TillerError('invalid_config', 'A token must be ASCII letters, digits or punctuation, with no spaces.');
  }
  if (oauth && publicUrl === undefined && !HOSTS_WITH_LOCALHOST.includes(withoutBrackets(host).toLowerCase())) {
    throw new TillerError('invalid_config', `OAuth on "${host}" needs TLS. Set publicUrl to a tunnel's https address.`);
  }
  if (isLoopbackHost(host) && isExposed(options) && token !== undefined && token.length < MIN_EXPOSED_TOKEN_LENGTH) {
    const need = `With publicUrl, a chosen token needs ${MIN_EXPOSED_TOKEN_LENGTH} characters or more.`;
    throw new TillerError('invalid_config', `${need} Choose a longer one, or let Tiller generate it.`);
  }
  // Only the tailnet reaches its address, so a generated token will do there.
  if (tailscale && token === undefined) return;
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
  return `http://${address.includes(':') ? `[${address}]` : address}:${bound.port}`;
}
