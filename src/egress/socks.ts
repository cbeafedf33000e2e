import type { Socket } from 'node:net';
import { canonicalHost } from '../policy/addresses';
import type { Endpoint } from '../policy/urls';

// The part of SOCKS5 (RFC 1928) that Chromium speaks: no authentication, CONNECT, and every host sent as text.
const VERSION = 5;
const CONNECT = 1;
const HOST_AS_TEXT = 3;
const NO_AUTHENTICATION = Buffer.from([VERSION, 0]);

export const SOCKS_GRANTED = Buffer.from([VERSION, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
export const SOCKS_FAILED = Buffer.from([VERSION, 1, 0, 1, 0, 0, 0, 0, 0, 0]);

/** Answers a client's greeting and reads where it wants to go. The caller sends the verdict. */
export async function readSocksRequest(client: Socket): Promise<Endpoint> {
  const [version, methodCount = 0] = await readBytes(client, 2);
  if (version !== VERSION) throw new Error('The client does not speak SOCKS5.');
  await readBytes(client, methodCount);
  client.write(NO_AUTHENTICATION);

  const [, command, , hostType, hostLength = 0] = await readBytes(client, 5);
  if (command !== CONNECT || hostType !== HOST_AS_TEXT) throw new Error('The SOCKS5 request is not supported.');
  const rest = await readBytes(client, hostLength + 2);
  const host = canonicalHost(rest.toString('latin1', 0, hostLength));
  if (host === undefined) throw new Error('The SOCKS5 request names no valid host.');
  return { host, port: rest.readUInt16BE(hostLength) };
}

/** Reads exactly `count` bytes, and leaves what follows them in the socket. */
export function readBytes(socket: Socket, count: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const attempt = (): void => {
      const bytes: unknown = socket.read(count);
      if (bytes === null && !socket.destroyed) return;
      socket.off('readable', attempt).off('close', attempt);
      if (Buffer.isBuffer(bytes) && bytes.length === count) resolve(bytes);
      else reject(new Error('The connection closed early.'));
    };
    socket.on('readable', attempt).on('close', attempt);
    attempt();
  });
}
