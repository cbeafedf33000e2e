import type { Command } from 'commander';
import { loadBridgePairing, saveBridgePairing } from '../../store/bridgePairing';
import { randomToken } from '../../store/storedTokens';
import { optionsOf } from '../optionFlags';
import { installExtension, numbered, pairingSteps } from './extensionFolder';

export async function printSteps(command: Command): Promise<void> {
  const { options } = optionsOf(command);
  const { dataDir } = options;
  if (command.opts<{ newToken?: boolean }>().newToken) {
    await saveBridgePairing(dataDir, { ...(await loadBridgePairing(dataDir)), token: randomToken() });
  }
  const loading = [
    'In your browser, open chrome://extensions, and turn on Developer mode.',
    `Choose Load unpacked, and this folder:\n   ${await installExtension(dataDir)}`,
  ];
  console.log(numbered([...loading, ...(await pairingSteps(options))]));
}
