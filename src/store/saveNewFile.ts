import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { hasCode, TillerError } from '../protocol/errors';
import { storageFailure } from './storageFailure';

/** Writes a file, and the folders above it. It never replaces one. */
export async function saveNewFile(file: string, bytes: Buffer): Promise<void> {
  if (await saveIfFree(file, bytes)) return;
  throw new TillerError('invalid_input', `${file} exists already. Choose a new name.`);
}

/** False if the name is taken, by a link too. */
export async function saveIfFree(file: string, bytes: Buffer): Promise<boolean> {
  const fail = (error: unknown): never => {
    throw storageFailure(file, error, 'choose another path');
  };
  await mkdir(path.dirname(file), { recursive: true }).catch(fail);
  try {
    // An empty file holds the name, since not every file system that people save to has hard links.
    await writeFile(file, '', { flag: 'wx' });
  } catch (error) {
    return hasCode(error, 'EEXIST', 'EISDIR') ? false : fail(error);
  }
  await writeFileAtomic(file, bytes, { fsync: false }).catch(async (error: unknown) => {
    await rm(file, { force: true });
    fail(error);
  });
  return true;
}
