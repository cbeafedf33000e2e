import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode, TillerError } from '../protocol/errors';
import { ignoreMissing } from './plainFiles';
import { keepClaimFresh, liveHolder, writeClaim } from './sessionClaims';

// A lock is a folder with one uniquely named claim in it. A folder cannot be renamed onto one that holds a file, and
// a dead claim is deleted by its own name, so no contender can ever remove or replace a live lock.

const MAX_ATTEMPTS = 10;

/** Locks a profile, or throws `profile_locked`. Returns the way to unlock it. */
export async function lockProfile(dataDir: string, name: string, sessionId: string): Promise<() => Promise<void>> {
  const lock = lockPath(dataDir, name);
  const claimName = randomUUID();
  const offer = lockPath(dataDir, `.${claimName}`);
  try {
    await mkdir(offer, { recursive: true, mode: 0o700 });
    await writeClaim(join(offer, claimName), sessionId);
    await takeLock(offer, lock, name);
  } finally {
    await rm(offer, { recursive: true, force: true });
  }
  const stopHeartbeat = keepClaimFresh(join(lock, claimName));
  return () => {
    stopHeartbeat();
    return removeClaims(lock, [claimName]);
  };
}

export async function profileHolder(dataDir: string, name: string): Promise<string | undefined> {
  const { holder } = await inspect(lockPath(dataDir, name));
  return holder;
}

function lockPath(dataDir: string, name: string): string {
  return join(dataDir, 'profile-locks', name);
}

async function takeLock(offer: string, lock: string, name: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      await rename(offer, lock);
      return;
    } catch (error) {
      if (!hasCode(error, 'ENOTEMPTY', 'EEXIST', 'EPERM') || attempt === MAX_ATTEMPTS) throw error;
    }
    const { claimNames, holder } = await inspect(lock);
    if (holder !== undefined) {
      const message = `The profile "${name}" is in use by ${holder}. Close that session, or use another profile.`;
      throw new TillerError('profile_locked', message);
    }
    await removeClaims(lock, claimNames);
  }
}

async function inspect(lock: string): Promise<{ claimNames: string[]; holder: string | undefined }> {
  const claimNames = (await readdir(lock).catch(ignoreMissing)) ?? [];
  const holders = await Promise.all(claimNames.map((claimName) => liveHolder(join(lock, claimName))));
  return { claimNames, holder: holders.find((holder) => holder !== undefined) };
}

async function removeClaims(lock: string, claimNames: string[]): Promise<void> {
  await Promise.all(claimNames.map((claimName) => rm(join(lock, claimName), { force: true })));
  await rmdir(lock).catch((error: unknown) => {
    if (!hasCode(error, 'ENOENT', 'ENOTEMPTY', 'EEXIST')) throw error;
  });
}
