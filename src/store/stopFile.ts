import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { hasCode } from '../protocol/errors';
import type { StopState } from '../protocol/stop';
import { createStopFile, STOP_FILE_NAME, STOP_VERSION } from './createStopFile';
import { parseJson } from './plainFiles';
import { storageFailure } from './storageFailure';

const MAX_BYTES = 4096;

const stopSchema = z.object({ version: z.literal(STOP_VERSION), at: z.iso.datetime(), by: z.string() });

/** Undefined only if there is surely no such file. Whatever else is there, or may be, is a stop. */
export function readStop(dataDir: string): StopState | undefined {
  const path = join(dataDir, STOP_FILE_NAME);
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile() || stats.size > MAX_BYTES) return {};
    const stop = stopSchema.safeParse(parseJson(readFileSync(path, 'utf8').trim())).data;
    return stop ? { at: stop.at, by: stop.by } : {};
  } catch (error) {
    return hasCode(error, 'ENOENT', 'ENOTDIR') ? undefined : {};
  }
}

/** An earlier one stands. */
export function writeStop(dataDir: string, stop: StopState): void {
  try {
    createStopFile(dataDir, stop);
  } catch (error) {
    if (!readStop(dataDir)) throw storageFailure(join(dataDir, STOP_FILE_NAME), error);
  }
}

export function removeStop(dataDir: string): void {
  const path = join(dataDir, STOP_FILE_NAME);
  try {
    rmSync(path, { force: true, recursive: true });
  } catch (error) {
    throw storageFailure(path, error);
  }
}
