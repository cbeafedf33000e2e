import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import { connect as connectTls } from 'node:tls';
import { isAddress } from '../policy/addresses';
import { hasCode, messageOf, TillerError } from '../protocol/errors';

/** All that egress asks of the operating system. */
export interface Network {
  resolve(name: string): Promise<string[]>;
  /** Aborting the signal ends the attempt, and has no effect once it has connected. */
  dial(address: string, port: number, signal: AbortSignal): Promise<Socket>;
  ownAddresses(): string[];
}

/** How long one address may be silent before the next is tried beside it (RFC 8305). */
const ATTEMPT_DELAY_MS = 250;
/** Shorter than the 30 seconds after which Chromium gives up, so that the reason is known by then. */
const CONNECT_TIMEOUT_MS = 25_000;
/** Listing the interfaces blocks the thread, for long on Windows. */
const INTERFACES_LIFETIME_MS = 5000;

let interfaces = { addresses: new Array<string>(), readAt: -Infinity };

export const systemNetwork: Network = {
  async resolve(name) {
    const answers = await lookup(name, { all: true });
    return answers.map(({ address }) => address);
  },

  async dial(address, port, signal) {
    const socket = connect({ host: address, port, noDelay: true });
    try {
      await once(socket, 'connect', { signal });
      return socket;
    } catch (error) {
      socket.destroy();
      throw error;
    }
  },

  ownAddresses() {
    if (performance.now() - interfaces.readAt > INTERFACES_LIFETIME_MS) {
      const entries = Object.values(networkInterfaces()).flatMap((each = []) => each);
      interfaces = { addresses: entries.map(({ address }) => address), readAt: performance.now() };
    }
    return interfaces.addresses;
  },
};

/** Connects to whichever address answers first. Node's own way gives up on an address that is merely slow. */
export async function dialAny(
  network: Network,
  addresses: readonly string[],
  port: number,
  signal: AbortSignal,
): Promise<Socket> {
  signal.throwIfAborted();
  const race = new AbortController();
  const endRace = (): void => race.abort();
  signal.addEventListener('abort', endRace);
  const deadline = setTimeout(endRace, CONNECT_TIMEOUT_MS);

  const attempts: Promise<Socket>[] = [];
  let winner: Socket | undefined;
  const keepFirst = (socket: Socket): Socket => {
    if (winner) socket.destroy();
    return (winner ??= socket);
  };

  try {
    for (const address of addresses) {
      const attempt = network.dial(address, port, race.signal).then(keepFirst);
      attempts.push(attempt);
      await settledOrLate(Promise.race([attempt, Promise.any(attempts)]));
      if (winner ?? race.signal.aborted) break;
    }
    return await Promise.any(attempts);
  } catch (error) {
    if (!(error instanceof AggregateError)) throw error;
    // A refusal says more than "unreachable" from an address family that this machine lacks.
    throw error.errors.find((each) => hasCode(each, 'ECONNREFUSED')) ?? error.errors[0];
  } finally {
    clearTimeout(deadline);
    signal.removeEventListener('abort', endRace);
    endRace();
  }
}

function settledOrLate(attempt: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ATTEMPT_DELAY_MS);
    const finish = (): void => {
      clearTimeout(timer);
      resolve();
    };
    attempt.then(finish, finish);
  });
}

/** The certificate is checked against the host. An address is not sent as a server's name (RFC 6066). */
export function withTls(socket: Socket, host: string): Socket {
  return connectTls({ socket, host, servername: isAddress(host) ? undefined : host });
}

/** Words a failure to reach `target` for the agent. */
export function toNetworkError(error: unknown, target: string): TillerError {
  if (error instanceof TillerError) return error;
  return new TillerError('network_error', `Could not reach ${target}: ${explain(error)}`, { cause: error });
}

function explain(error: unknown): string {
  if (hasCode(error, 'ENOTFOUND', 'ENODATA')) return 'its name was not found. Check the spelling.';
  if (hasCode(error, 'EAI_AGAIN')) return 'its name could not be looked up. Check the spelling and the network.';
  if (hasCode(error, 'ECONNREFUSED')) {
    return 'the connection was refused. Check that the server is running on that port.';
  }
  if (hasCode(error, 'ETIMEDOUT', 'ABORT_ERR')) return 'it did not answer. Check the address and the network.';
  if (hasCode(error, 'ENETUNREACH', 'EHOSTUNREACH')) return 'there is no route to it. Check the network.';
  return `${messageOf(error)}. Check the address, then try again.`;
}
