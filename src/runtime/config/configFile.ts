import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TillerError } from '../../protocol/errors';
import { readSettingsFile } from '../../store/readSettingsFile';
import type { Layer } from './layer';
import { CONFIG_FILE_NAMES } from './userFolders';

export function findConfigFile(dir: string): string | undefined {
  const found = CONFIG_FILE_NAMES.map((name) => join(dir, name)).filter((path) => existsSync(path));
  if (found.length > 1) {
    throw new TillerError('invalid_config', `${dir} has both ${CONFIG_FILE_NAMES.join(' and ')}. Keep one of them.`);
  }
  return found[0];
}

export function readConfigFile(path: string): Layer {
  const values = readSettingsFile(path, 'config file');
  return { values, baseDir: dirname(path), nameOf: (key) => `${JSON.stringify(key)} in ${path}` };
}
