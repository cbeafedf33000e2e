import type { SecretStore } from '../storedVault';
import { KEYCHAIN_TITLE, runKeychain, type KeychainProgram } from './runKeychain';

const OURS = ['application', 'tiller'];
const LABEL = 'Tiller secret ';

const SECRET_TOOL: KeychainProgram = {
  file: 'secret-tool',
  remedy:
    'Install secret-tool (libsecret-tools), and run and unlock a Secret Service such as GNOME Keyring or KWallet.',
  isAbsence: (exitCode, errorOutput) => exitCode === 1 && !errorOutput.includes('secret-tool:'),
};

/** The freedesktop.org Secret Service, through libsecret's program. */
export const secretService: SecretStore = {
  title: KEYCHAIN_TITLE,
  async keys() {
    const listing = (await runKeychain(SECRET_TOOL, ['search', '--all', ...OURS])) ?? '';
    const start = `label = ${LABEL}`;
    return listing.split('\n').flatMap((line) => (line.startsWith(start) ? line.slice(start.length) : []));
  },
  get: (key) => runKeychain(SECRET_TOOL, ['lookup', ...OURS, 'name', key]),
  async store(key, text) {
    await runKeychain(SECRET_TOOL, ['store', `--label=${LABEL}${key}`, ...OURS, 'name', key], text);
  },
  async delete(key) {
    await runKeychain(SECRET_TOOL, ['clear', ...OURS, 'name', key]);
  },
};
