import { StoredVault } from '../storedVault';
import { credentialLocker } from './credentialLocker';
import { macKeychain } from './macKeychain';
import { secretService } from './secretService';

export function systemKeychain(): StoredVault {
  if (process.platform === 'darwin') return new StoredVault(macKeychain);
  return new StoredVault(process.platform === 'win32' ? credentialLocker : secretService);
}
