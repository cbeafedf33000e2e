import type { Host, Logger } from '../protocol/host';
import { systemKeychain } from '../secrets/keychain/systemKeychain';

export function cliHost(log: Logger): Host {
  const roots = [process.cwd()];
  // This file is bundled into dist/cliBundle.js, beside the other bundles.
  return { log, assetsDir: __dirname, roots: () => roots, vault: systemKeychain() };
}
