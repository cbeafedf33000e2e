import { readdir, readFile, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { RECORD_VERSION, recordsDir, type RuntimeRecord } from './recordFile';
import { ignoreMissing, isNewerThan, parseJson } from './plainFiles';
import { isRunning } from './processes';
import { storageFailure } from './storageFailure';

const recordSchema = z.object({
  version: z.literal(RECORD_VERSION),
  machine: z.string(),
  writtenAt: z.number(),
  origin: z.url({ protocol: /^http$/ }),
  pid: z.int().positive(),
  roots: z.array(z.string()),
  windowId: z.string().optional(),
  agentToken: z.string(),
  key: z.string(),
});

export interface FoundRecord extends RuntimeRecord {
  file: string;
  writtenAt: number;
}

/** The records of this machine's running processes. Those of dead ones are deleted, and newer ones are left alone. */
export async function readRecords(dataDir: string, onNewer?: (file: string) => void): Promise<FoundRecord[]> {
  const folder = recordsDir(dataDir);
  try {
    const entries = (await readdir(folder, { withFileTypes: true }).catch(ignoreMissing)) ?? [];
    const files = entries.filter((entry) => entry.isFile() && entry.name.endsWith('.json'));
    const records = await Promise.all(files.map(({ name }) => readRecord(join(folder, name), onNewer)));
    return records.filter((record) => record !== undefined);
  } catch (error) {
    throw storageFailure(folder, error);
  }
}

export function clearRecord(file: string): Promise<void> {
  return rm(file, { force: true });
}

async function readRecord(file: string, onNewer?: (file: string) => void): Promise<FoundRecord | undefined> {
  const json = parseJson((await readFile(file, 'utf8').catch(ignoreMissing)) ?? '');
  if (isNewerThan(RECORD_VERSION, json)) {
    onNewer?.(file);
    return undefined;
  }
  const record = recordSchema.safeParse(json).data;
  // A home folder can be shared between machines, where a process id and a loopback address mean nothing.
  if (record && record.machine !== hostname()) return undefined;
  if (record && isRunning(record.pid)) return { ...record, file };
  await clearRecord(file);
  return undefined;
}
