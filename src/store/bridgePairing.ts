import { join } from 'node:path';
import * as z from 'zod';
import { OwnFile } from './ownFile';
import { randomToken } from './storedTokens';

const pairingSchema = z.object({
  token: z.string().min(32),
  /** Of the packages that were signed here. Each has the id of its signer's key. */
  packedIds: z.array(z.string()),
});

export type BridgePairing = z.output<typeof pairingSchema>;

export function bridgeDir(dataDir: string): string {
  return join(dataDir, 'bridge');
}

function fileIn(dataDir: string): OwnFile<BridgePairing> {
  return new OwnFile(join(bridgeDir(dataDir), 'pairing.json'), 1, pairingSchema);
}

export function loadBridgePairing(dataDir: string): Promise<BridgePairing> {
  return fileIn(dataDir).readOrCreate(() => ({ token: randomToken(), packedIds: [] }));
}

export function saveBridgePairing(dataDir: string, pairing: BridgePairing): Promise<void> {
  return fileIn(dataDir).write(pairing);
}
