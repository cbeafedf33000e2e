import { mkdir, mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoreMissing } from './plainFiles';
import { keepClaimFresh, liveHolder, STALE_MS, writeClaim } from './sessionClaims';
import { storageFailure } from './storageFailure';

const CLAIM_FILE = 'owner.json';

/** The owner-only folder that holds all of one session's files. */
export interface SessionFolder {
  readonly path: string;
  remove(): Promise<void>;
}

export async function createSessionFolder(dataDir: string, sessionId: string): Promise<SessionFolder> {
  const parent = join(dataDir, 'sessions');
  try {
    await mkdir(parent, { recursive: true, mode: 0o700 });
    const path = await mkdtemp(join(parent, 'session-'));
    await writeClaim(join(path, CLAIM_FILE), sessionId);
    const stopHeartbeat = keepClaimFresh(join(path, CLAIM_FILE));
    return {
      path,
      remove() {
        stopHeartbeat();
        return removeFolder(path);
      },
    };
  } catch (error) {
    throw storageFailure(parent, error);
  }
}

/** The folders whose runtime died before it could delete them. */
export async function abandonedSessionFolders(dataDir: string): Promise<string[]> {
  const parent = join(dataDir, 'sessions');
  const names = (await readdir(parent).catch(ignoreMissing)) ?? [];
  const abandoned: string[] = [];
  for (const name of names.filter((each) => /^session-\w{6}$/.test(each))) {
    if (await isAbandoned(join(parent, name))) abandoned.push(join(parent, name));
  }
  return abandoned;
}

export function removeFolder(path: string): Promise<void> {
  // A process that is ending may still write a file or, on Windows, hold one open.
  return rm(path, { recursive: true, force: true, maxRetries: 8, retryDelay: 25 });
}

async function isAbandoned(path: string): Promise<boolean> {
  const claimFile = join(path, CLAIM_FILE);
  if (await stat(claimFile).catch(ignoreMissing)) return (await liveHolder(claimFile)) === undefined;
  // A new folder has no claim for a moment.
  const folder = await stat(path).catch(ignoreMissing);
  return folder !== undefined && Date.now() - folder.mtimeMs > STALE_MS;
}
