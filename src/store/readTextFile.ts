import { readFileSync, statSync } from 'node:fs';
import { hasCode, messageOf, TillerError } from '../protocol/errors';

const MAX_FILE_BYTES = 1024 * 1024;

function causeOf(error: unknown): string {
  if (hasCode(error, 'ENOENT', 'ENOTDIR')) return 'it does not exist. Check the path';
  if (hasCode(error, 'EACCES', 'EPERM')) return 'this user may not read it. Check its permissions';
  if (hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')) return 'it is not UTF-8 text. Save it as UTF-8';
  return messageOf(error);
}

/** Reads a small file that a person wrote. `role` says what it is for, such as "config file". */
export function readTextFile(path: string, role: string): string {
  try {
    const stats = statSync(path);
    // A pipe or a device would be read for ever.
    if (!stats.isFile()) throw new Error('it is not a plain file. Check the path');
    if (stats.size > MAX_FILE_BYTES) throw new Error('it is larger than 1 MB. Check the path');
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw new TillerError('invalid_config', `Cannot read the ${role} ${path}: ${causeOf(error)}.`, { cause: error });
  }
}
