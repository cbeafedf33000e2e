import { join } from 'node:path';
import type { Command } from 'commander';
import writeFileAtomic from 'write-file-atomic';
import { loadAuthority } from '../store/authority';
import { storageFailure } from '../store/storageFailure';
import { optionsOf } from './optionFlags';

export async function printAuthority(command: Command): Promise<void> {
  const { dataDir } = optionsOf(command).options;
  const { cert } = await loadAuthority(dataDir);
  if (command.opts<{ pem?: boolean }>().pem) {
    console.log(cert.trimEnd());
    return;
  }
  const file = join(dataDir, 'ca.pem');
  await writeFileAtomic(file, cert).catch((error: unknown) => {
    throw storageFailure(file, error);
  });
  console.log(file);
}
