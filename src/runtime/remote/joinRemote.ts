import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { dialStream } from '../../faces/relay/dialRelay';
import { END_TO_END, PAIRING_PREFIX, pinOf, readPairing, type Pairing } from '../../faces/relay/relayProtocol';
import { withoutBrackets } from '../../policy/exposure';
import { messageOf, TillerError } from '../../protocol/errors';
import type { Options } from '../../protocol/options';
import { discoveredFile } from '../../store/discovered';
import { upgradeToJoin, type JoinedRuntime } from '../joinRuntime';
import { portOf } from '../portOf';

const ANSWER_LIMIT_MS = 15_000;
const KEEP_ALIVE_MS = 20_000;

interface Way {
  /** For people. It holds no token. */
  place: string;
  host: string;
  token: string | undefined;
  dial(signal: AbortSignal): Promise<Socket>;
}

/** Joins the runtime on another machine that the `remote` option names. */
export async function joinRemote(options: Options, clientId?: string): Promise<JoinedRuntime> {
  const way = await wayTo(options);
  const { place, host, token } = way;
  const signal = AbortSignal.timeout(ANSWER_LIMIT_MS);
  let socket: Socket | undefined;
  const giveUp = (): void => void socket?.destroy(new Error('It did not answer in time.'));
  signal.addEventListener('abort', giveUp);
  try {
    socket = await way.dial(signal);
    await upgradeToJoin(socket, host, token, { tools: options.tools, clientId });
    return { socket, origin: place, root: 'another machine', key: place };
  } catch (error) {
    socket?.destroy();
    const reason = messageOf(error).replace(/\.?$/, '.');
    throw new TillerError(
      'network_error',
      `Could not join the runtime at ${place}: ${reason} Check that it is running.`,
    );
  } finally {
    signal.removeEventListener('abort', giveUp);
  }
}

async function wayTo({ remote = '', remoteToken, dataDir }: Options): Promise<Way> {
  if (remote.startsWith(PAIRING_PREFIX)) {
    const pairing = readPairing(remote);
    const dial = (signal: AbortSignal): Promise<Socket> => throughRelay(pairing, signal);
    return { place: `the relay ${pairing.relayUrl}`, host: 'localhost', token: pairing.token, dial };
  }
  const address = remote === 'discovered' ? (await discoveredFile(dataDir).read())?.url : remote;
  if (address === undefined) throw new TillerError('invalid_config', 'No runtime is remembered. Run tiller discover.');
  const url = new URL(address);
  return { place: url.origin, host: url.host, token: remoteToken, dial: (signal) => directly(url, signal) };
}

async function directly(url: URL, signal: AbortSignal): Promise<Socket> {
  const { protocol, hostname } = url;
  const isTls = protocol === 'https:';
  const address = { host: withoutBrackets(hostname), port: portOf(url) };
  const socket = isTls
    ? connectTls({ ...address, servername: isIP(address.host) ? undefined : hostname })
    : connect(address);
  await opened(socket, isTls ? 'secureConnect' : 'connect', signal);
  return socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_MS);
}

async function throughRelay({ relayUrl, room, pin }: Pairing, signal: AbortSignal): Promise<Socket> {
  const stream = await dialStream(relayUrl, `/join/${room}`).catch((error: unknown) => {
    throw messageOf(error).endsWith('404') ? new Error('No runtime is waiting there.') : error;
  });
  // No authority vouches for the certificate. Its key is compared with the pin, before anything is sent.
  const socket = connectTls({ ...END_TO_END, socket: stream, rejectUnauthorized: false });
  await opened(socket, 'secureConnect', signal);
  const certificate = socket.getPeerX509Certificate();
  if (certificate && pinOf(certificate) === pin) return socket;
  socket.destroy();
  throw new Error('Its key is not the one in the pairing string, so it may be an impostor. Nothing was sent.');
}

async function opened(socket: Socket, event: string, signal: AbortSignal): Promise<void> {
  // Later failures show as the socket's close.
  socket.on('error', () => socket.destroy());
  await once(socket, event, { signal }).catch((error: unknown) => {
    socket.destroy();
    throw signal.aborted ? new Error('It did not answer in time.') : error;
  });
}
