import { join } from 'node:path';
import * as z from 'zod';
import { makeCertificate, type KeyPair } from '../secrets/certificates';
import { OwnFile } from './ownFile';
import { randomToken } from './storedTokens';

const DAYS = 3650;

/** The proxy face's own certificate authority, made on first use. Tiller puts it in no trust store. */
export function loadAuthority(dataDir: string): Promise<KeyPair> {
  const file = new OwnFile(join(dataDir, 'ca.json'), 1, z.object({ key: z.string(), cert: z.string() }));
  // A client that trusts those of two machines tells them apart by name.
  return file.readOrCreate(() => makeCertificate({ name: `Tiller local CA ${randomToken().slice(0, 8)}`, days: DAYS }));
}
