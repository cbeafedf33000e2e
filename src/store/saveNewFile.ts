import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { hasCode, messageOf, TillerError } from '../protocol/errors';

/** Writes a file, and the folders above it. It never replaces one. */
export async function saveNewFile(file: string, bytes: Buffer): Promise<void> {
  const fail = (error: unknown): never => {
    throw new TillerError('storage_failed', `Could not save ${file}: ${messageOf(error)}. Choose another path.`);
  };
  await mkdir(path.dirname(file), { recursive: true }).catch(fail);
  await writeFile(file, bytes, { flag: 'wx' }).catch((error: unknown) => {
    if (hasCode(error, 'EEXIST')) throw new TillerError('invalid_input', `${file} exists already. Choose a new name.`);
    fail(error);
  });
}
