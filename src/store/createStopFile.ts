import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StopState } from '../protocol/stop';

export const STOP_FILE_NAME = 'stop.json';
export const STOP_VERSION = 1;

/**
 * In place and not by a draft, since even the empty file that a full disk leaves is a stop. It throws if there is one.
 * `tiller stop` runs this before it loads anything else, so it imports no package.
 */
export function createStopFile(dataDir: string, stop: StopState): void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const text = `${JSON.stringify({ version: STOP_VERSION, ...stop })}\n`;
  writeFileSync(join(dataDir, STOP_FILE_NAME), text, { mode: 0o600, flag: 'wx' });
}
