import { createHash, type X509Certificate } from 'node:crypto';
import type { SecureContextOptions } from 'node:tls';
import * as z from 'zod';
import { TillerError } from '../../protocol/errors';
import { parseJson } from '../../store/plainFiles';

// A runtime waits at /host. An agent dials /join/ROOM, the runtime is sent a ticket and dials /accept/TICKET, and the
// relay then passes bytes between the two. Those bytes are TLS, which ends at the agent and at the runtime.

export const END_TO_END: SecureContextOptions = {
  minVersion: 'TLSv1.3',
  ciphers: 'TLS_AES_256_GCM_SHA384',
  ecdhCurve: 'X25519',
};
export const MAX_FRAME_BYTES = 1024 * 1024;
export const PING_INTERVAL_MS = 20_000;
export const HANDSHAKE_LIMIT_MS = 10_000;
export const PAIRING_PREFIX = 'tiller-pair:';

const pairingSchema = z.object({
  version: z.literal(1),
  relayUrl: z.url(),
  room: z.hex(),
  pin: z.hex(),
  token: z.string(),
});

export type Pairing = Omit<z.output<typeof pairingSchema>, 'version'>;

export function roomOf(roomKey: string): string {
  return createHash('sha256').update(roomKey).digest('hex');
}

export function pinOf({ publicKey }: X509Certificate): string {
  return createHash('sha256')
    .update(publicKey.export({ type: 'spki', format: 'der' }))
    .digest('hex');
}

export function writePairing(pairing: Pairing): string {
  return PAIRING_PREFIX + Buffer.from(JSON.stringify({ version: 1, ...pairing })).toString('base64url');
}

export function readPairing(text: string): Pairing {
  const fields = parseJson(Buffer.from(text.slice(PAIRING_PREFIX.length), 'base64url').toString());
  const pairing = pairingSchema.safeParse(fields).data;
  if (pairing) return pairing;
  throw new TillerError(
    'invalid_config',
    'The pairing string is cut short or changed. Copy all that tiller relay pair prints.',
  );
}
