import { readFileSync } from 'node:fs';
import { readdir, readlink } from 'node:fs/promises';
import { join } from 'node:path';

/** The main process of the browser that has this session folder. */
export async function browserPidIn(sessionFolder: string) {
  const holder = await readlink(join(sessionFolder, 'browser/SingletonLock'));
  return Number(holder.split('-').at(-1));
}

export async function browserPids(dataDir: string) {
  const folders = await readdir(join(dataDir, 'sessions'));
  return Promise.all(folders.map((folder) => browserPidIn(join(dataDir, 'sessions', folder))));
}

/** A zombie counts as ended: a container may have nothing that reaps it. */
export function isAlive(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
