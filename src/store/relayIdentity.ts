import { join } from 'node:path';
import * as z from 'zod';
import { makeCertificate } from '../secrets/certificates';
import { OwnFile } from './ownFile';
import { randomToken } from './storedTokens';

/** Its key is pinned, so no client looks at its name or its dates. */
const CERTIFICATE = { name: 'Tiller', host: 'localhost', days: 3650 };

const identitySchema = z.object({
  /** Shown to the relay, which lets only its holder wait in the room that it hashes to. */
  roomKey: z.string(),
  key: z.string(),
  cert: z.string(),
});

export type RelayIdentity = z.output<typeof identitySchema>;

export function loadRelayIdentity(dataDir: string): Promise<RelayIdentity> {
  const file = new OwnFile(join(dataDir, 'relay.json'), 1, identitySchema);
  return file.readOrCreate(async () => ({ roomKey: randomToken(), ...(await makeCertificate(CERTIFICATE)) }));
}
