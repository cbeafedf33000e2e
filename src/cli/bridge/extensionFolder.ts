import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { DEFAULT_PORT } from '../../faces/http/listen';
import { pairingCode } from '../../protocol/bridge';
import type { Options } from '../../protocol/options';
import { bridgeDir, loadBridgePairing } from '../../store/bridgePairing';
import { storageFailure } from '../../store/storageFailure';

/** Beside this file's bundle. */
export const BUILT_EXTENSION = join(__dirname, 'bridge');

/** A copy in the data folder, since a browser remembers the path and an update of Tiller may move its own files. */
export async function installExtension(dataDir: string): Promise<string> {
  const folder = join(bridgeDir(dataDir), 'extension');
  await loadBridgePairing(dataDir);
  await cp(BUILT_EXTENSION, folder, { recursive: true }).catch((error: unknown) => {
    throw storageFailure(folder, error);
  });
  return folder;
}

export async function pairingSteps({ dataDir, port }: Options): Promise<string[]> {
  const { token } = await loadBridgePairing(dataDir);
  return [
    'Start Tiller with the bridge on: the setting tiller.bridge, or --bridge.',
    `Click the extension's button, and paste this code. Keep it private.\n   ${pairingCode(`http://127.0.0.1:${port || DEFAULT_PORT}`, token)}`,
    'In the same popup, pick tabs or choose a wider scope.',
  ];
}

export function numbered(steps: string[]): string {
  return steps.map((step, index) => `${index + 1}. ${step}`).join('\n');
}
