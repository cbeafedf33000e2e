import { chmod, chown, mkdir, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const NOBODY = 65_534;

/** Options for `spawn`, with which a test that runs as root starts a process that does not. */
export const UNPRIVILEGED = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

/** A folder that such a process can read, with these inside it that it can write. */
export async function folderForUnprivileged(...writable: string[]) {
  const folder = await mkdtemp(join(tmpdir(), 'tiller-user-'));
  await chmod(folder, 0o755);
  for (const name of writable) {
    await mkdir(join(folder, name));
    if (UNPRIVILEGED.uid) await chown(join(folder, name), NOBODY, NOBODY);
  }
  return folder;
}
