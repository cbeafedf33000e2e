import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { hasCode } from '../protocol/errors';
import type { StopState } from '../protocol/stop';
import { parseJson } from './sessionClaims';
import { storageFailure } from './storageFailure';

export const STOP_FILE_NAME = 'stop.json';
const VERSION = 1;
const MAX_BYTES = 4096;

const stopSchema = z.object({ version: z.literal(VERSION), at: z.iso.datetime(), by: z.string() });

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

/** In place and not by a draft, since even the empty file that a full disk leaves is a stop. An earlier one stands. */
export function writeStop(dataDir: string, stop: StopState): void {
  const path = join(dataDir, STOP_FILE_NAME);
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    writeFileSync(path, `${JSON.stringify({ version: VERSION, ...stop })}\n`, { mode: 0o600, flag: 'wx' });
  } catch (error) {
    if (!readStop(dataDir)) throw storageFailure(path, error);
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
