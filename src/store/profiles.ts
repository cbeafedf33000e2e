import { lstat, mkdir, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { TillerError } from '../protocol/errors';
import { lockProfile, profileHolder } from './profilesLock';
import { ignoreMissing, isNewerThan, parseJson } from './plainFiles';
import { removeFolder } from './sessionFolder';
import { storageFailure } from './storageFailure';

const VERSION = 1;
const NAME = /^[a-z\d](?:[\w.-]{0,62}[a-z\d])?$/i;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

/** A named profile, locked to one session until it is released. */
export interface OpenProfile {
  /** Chromium's user data folder. */
  readonly browserDir: string;
  release(): Promise<void>;
}

/** Locks a profile, and makes it on first use. */
export async function openProfile(dataDir: string, typedName: string, sessionId: string): Promise<OpenProfile> {
  const name = parseProfileName(typedName);
  const folder = join(dataDir, 'profiles', name);
  let release: (() => Promise<void>) | undefined;
  try {
    release = await lockProfile(dataDir, name, sessionId);
    const browserDir = join(folder, 'browser');
    const hasVersion = await checkVersion(folder, name);
    await refuseLinks([folder, browserDir]);
    await mkdir(browserDir, { recursive: true, mode: 0o700 });
    if (!hasVersion) {
      await writeFileAtomic(join(folder, 'profile.json'), JSON.stringify({ version: VERSION }), { mode: 0o600 });
    }
    return { browserDir, release };
  } catch (error) {
    await release?.();
    throw storageFailure(folder, error);
  }
}

export async function listProfiles(dataDir: string): Promise<{ name: string; holder?: string }[]> {
  const names = await profileNames(dataDir);
  return Promise.all(
    names.map(async (name) => {
      const holder = await profileHolder(dataDir, name);
      return holder === undefined ? { name } : { name, holder };
    }),
  );
}

/** Deletes a profile with its logins. A profile that is in use is refused. */
export async function deleteProfile(dataDir: string, typedName: string): Promise<void> {
  const name = parseProfileName(typedName);
  const names = await profileNames(dataDir);
  if (!names.includes(name)) {
    const others = names.length > 0 ? `The profiles are: ${names.join(', ')}.` : 'There are no profiles yet.';
    throw new TillerError('not_found', `There is no profile named "${name}". ${others}`);
  }
  const folder = join(dataDir, 'profiles', name);
  let release: (() => Promise<void>) | undefined;
  try {
    release = await lockProfile(dataDir, name, '(deleting it)');
    await checkVersion(folder, name);
    await removeFolder(folder);
  } catch (error) {
    throw storageFailure(folder, error);
  } finally {
    await release?.();
  }
}

/** Names are folded to lower case, so that they mean the same on every file system. */
export function parseProfileName(name: string): string {
  if (NAME.test(name) && !WINDOWS_DEVICE.test(name)) return name.toLowerCase();
  throw new TillerError(
    'invalid_input',
    `${JSON.stringify(name.slice(0, 80))} cannot name a profile. Use up to 64 letters and digits, ` +
      'with "-", "_" or "." between them, such as "work"; not a path, or a device name such as "con".',
  );
}

async function profileNames(dataDir: string): Promise<string[]> {
  const parent = join(dataDir, 'profiles');
  try {
    const entries = (await readdir(parent, { withFileTypes: true }).catch(ignoreMissing)) ?? [];
    const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
    return names.filter((name) => NAME.test(name)).sort();
  } catch (error) {
    throw storageFailure(parent, error);
  }
}

/** Refuses a newer format. False if the profile has no readable version file. */
async function checkVersion(folder: string, name: string): Promise<boolean> {
  const json = parseJson((await readFile(join(folder, 'profile.json'), 'utf8').catch(ignoreMissing)) ?? '');
  if (isNewerThan(VERSION, json)) {
    const message = `The profile "${name}" was made by a newer Tiller. Update Tiller, or use another profile.`;
    throw new TillerError('unsupported', message);
  }
  return json !== undefined;
}

/** A link could lead to the person's everyday browser profile. */
async function refuseLinks(paths: string[]): Promise<void> {
  for (const path of paths) {
    if ((await lstat(path).catch(ignoreMissing))?.isSymbolicLink()) {
      const message = `${path} is a link, and Tiller opens only profiles of its own. Remove it, or use another name.`;
      throw new TillerError('forbidden', message);
    }
  }
}
