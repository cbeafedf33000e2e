import { readFile, stat, utimes } from 'node:fs/promises';
import { uptime } from 'node:os';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import type { Unsubscribe } from '../protocol/emitter';
import { ignoreMissing, isNewerThan, parseJson } from './plainFiles';
import { isRunning, startOf, thisMachine } from './processes';

const VERSION = 1;
const HEARTBEAT_MS = 10_000;
/** A claim whose process cannot be checked from here is dead after this long without a heartbeat. */
export const STALE_MS = 60_000;

const claimSchema = z.object({
  version: z.literal(VERSION),
  sessionId: z.string(),
  pid: z.int().positive(),
  /** Process ids mean something only on one host, and in one container. */
  machine: z.string(),
  /** Tells this process from a later one with the same id. Linux only. */
  started: z.string().optional(),
});

/** Writes a file which says that a session of this process is using something. */
export async function writeClaim(file: string, sessionId: string): Promise<void> {
  const [machine, started] = [thisMachine(), await startOf(process.pid)];
  const claim: z.infer<typeof claimSchema> = { version: VERSION, sessionId, pid: process.pid, machine, started };
  await writeFileAtomic(file, JSON.stringify(claim), { mode: 0o600, fsync: false });
}

export function keepClaimFresh(file: string): Unsubscribe {
  // A missed beat is harmless, and the file may have been deleted by hand.
  const beat = (): void => void utimes(file, new Date(), new Date()).catch(() => undefined);
  const timer = setInterval(beat, HEARTBEAT_MS).unref();
  return () => clearInterval(timer);
}

/** Describes who holds a claim. Undefined if the holder is dead or there is no claim. */
export async function liveHolder(file: string): Promise<string | undefined> {
  const found = await Promise.all([readFile(file, 'utf8'), stat(file)]).catch(ignoreMissing);
  if (!found) return undefined;
  const [text, { mtimeMs }] = found;
  const isFresh = Date.now() - mtimeMs < STALE_MS;
  const json = parseJson(text);
  if (isNewerThan(VERSION, json)) return 'a newer version of Tiller';

  const claim = claimSchema.safeParse(json).data;
  if (!claim) return undefined;
  const holder = `session ${claim.sessionId} of process ${claim.pid}`;
  if (claim.machine !== thisMachine()) return isFresh ? `${holder} on ${claim.machine}` : undefined;
  // Without a start time, any process that has the id after a reboot would seem to be the holder.
  const isFromEarlierBoot = !isFresh && mtimeMs < Date.now() - uptime() * 1000;
  if (claim.started === undefined && isFromEarlierBoot) return undefined;
  const isAlive = isRunning(claim.pid) && claim.started === (await startOf(claim.pid));
  return isAlive ? holder : undefined;
}
