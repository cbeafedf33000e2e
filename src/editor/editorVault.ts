import type * as vscode from 'vscode';
import { hasCode } from '../protocol/errors';
import type { Vault } from '../protocol/vault';
import { systemKeychain } from '../secrets/keychain/systemKeychain';
import { StoredVault } from '../secrets/storedVault';

/** Before VS Code 1.105 a SecretStorage cannot list its keys, so they are an entry of their own, a line each. */
const NAMES_KEY = 'vault.names';

export function secretStorageVault(storage: vscode.SecretStorage): StoredVault {
  const entryOf = (key: string): string => `vault.secret.${key}`;
  const keys = async (): Promise<string[]> => (await storage.get(NAMES_KEY))?.split('\n') ?? [];
  const keysBut = async (key: string): Promise<string[]> => (await keys()).filter((other) => other !== key);
  return new StoredVault({
    title: "the editor's secret storage",
    keys,
    get: async (key) => storage.get(entryOf(key)),
    async store(key, text) {
      await storage.store(entryOf(key), text);
      await storage.store(NAMES_KEY, [...(await keysBut(key)), key].join('\n'));
    },
    async delete(key) {
      await storage.delete(entryOf(key));
      await storage.store(NAMES_KEY, (await keysBut(key)).join('\n'));
    },
  });
}

/** The editor's own secrets, then those that `tiller secret set` has put in the system keychain, if there is one. */
export function editorVault(storage: vscode.SecretStorage): Vault {
  const [own, keychain] = [secretStorageVault(storage), systemKeychain()];
  const keychainNames = (): Promise<string[]> => keychain.names().catch(noneWithoutKeychain);
  return {
    get: async (name) =>
      (await own.get(name)) ?? ((await keychainNames()).includes(name) ? keychain.get(name) : undefined),
    names: async () => [...new Set([...(await own.names()), ...(await keychainNames())])].sort(),
  };
}

export function noneWithoutKeychain(error: unknown): never[] {
  if (!hasCode(error, 'no_keychain')) throw error;
  return [];
}
