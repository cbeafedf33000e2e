import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { RECORD_VERSION, recordsDir, type RuntimeRecord } from './recordFile';
import { isNewerThan, parseJson, unlessMissing } from './plainFiles';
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
  hasDashboard: z.boolean().optional(),
  agentToken: z.string(),
  key: z.string(),
});

export interface FoundRecord extends RuntimeRecord {
  file: string;
  writtenAt: number;
}

/**
 * The records of this machine's running processes. Those of dead ones are deleted, and newer ones are left alone.
 * Each request of a page to this machine asks for them, and for so few bytes the thread pool costs more than it saves.
 */
export function readRecords(dataDir: string, onNewer?: (file: string) => void): FoundRecord[] {
  const folder = recordsDir(dataDir);
  try {
    const entries = unlessMissing(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    const files = entries.filter((entry) => entry.isFile() && entry.name.endsWith('.json'));
    const records = files.map(({ name }) => readRecord(join(folder, name), onNewer));
    return records.filter((record) => record !== undefined);
  } catch (error) {
    throw storageFailure(folder, error);
  }
}

export function clearRecord(file: string): void {
  rmSync(file, { force: true });
}

function readRecord(file: string, onNewer?: (file: string) => void): FoundRecord | undefined {
  const json = parseJson(unlessMissing(() => readFileSync(file, 'utf8')) ?? '');
  if (isNewerThan(RECORD_VERSION, json)) {
    onNewer?.(file);
    return undefined;
  }
  const record = recordSchema.safeParse(json).data;
  // A home folder can be shared between machines, where a process id and a loopback address mean nothing.
  if (record && record.machine !== hostname()) return undefined;
  if (record && isRunning(record.pid)) return { ...record, file };
  clearRecord(file);
  return undefined;
}
