import type { SecretStore } from '../storedVault';
import { KEYCHAIN_TITLE, runKeychain, type KeychainProgram } from './runKeychain';

const SERVICE = 'tiller';
const ITEM_NOT_FOUND = 44;

const SECURITY: KeychainProgram = {
  file: '/usr/bin/security',
  remedy: 'Unlock the login keychain, as with "security unlock-keychain".',
  isAbsence: (exitCode) => exitCode === ITEM_NOT_FOUND,
};

/** The login keychain of macOS. Entries are in base64, which `security` needs no quotes for, and prints as it is. */
export const macKeychain: SecretStore = {
  title: KEYCHAIN_TITLE,
  async keys() {
    // Without -d it prints no values, and asks nothing.
    const items = ((await runKeychain(SECURITY, ['dump-keychain'])) ?? '').split(/^keychain: /m);
    const ours = items.filter((item) => item.includes(`"svce"<blob>="${SERVICE}"`));
    return ours.flatMap((item) => /"acct"<blob>="(\w+)"/.exec(item)?.[1] ?? []);
  },
  async get(key) {
    const encoded = await runKeychain(SECURITY, ['find-generic-password', '-s', SERVICE, '-a', key, '-w']);
    return encoded && Buffer.from(encoded, 'base64').toString();
  },
  async store(key, text) {
    const encoded = Buffer.from(text).toString('base64');
    await runKeychain(SECURITY, ['-i'], `add-generic-password -U -s ${SERVICE} -a ${key} -w ${encoded}\n`);
  },
  async delete(key) {
    await runKeychain(SECURITY, ['delete-generic-password', '-s', SERVICE, '-a', key]);
  },
};
