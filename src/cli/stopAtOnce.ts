import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { resolveTypedPath } from '../runtime/config/optionText';
import { CONFIG_FILE_NAMES, userFolders } from '../runtime/config/userFolders';
import { createStopFile } from '../store/createStopFile';

/**
 * On a busy machine the whole command takes most of a second to load. So where the data folder is plain to see, the
 * stop is made first. The command then runs as ever, and reports whatever is wrong.
 */
export function stopAtOnce(flags: string[]): void {
  try {
    const dataDir = plainDataDir(flags);
    if (dataDir) createStopFile(dataDir, { at: new Date().toISOString(), by: 'tiller stop' });
  } catch {
    // The command meets the same failure.
  }
}

function plainDataDir(flags: string[]): string | undefined {
  const flagged = /^--data-dir[=\0]([^\0]+)$/.exec(flags.join('\0'))?.[1];
  if (flags.length > 0 && flagged === undefined) return undefined;
  const typed = (flagged ?? process.env.TILLER_DATA_DIR)?.trim();
  if (typed) return resolveTypedPath(typed, process.cwd());
  const { config, data } = userFolders();
  const mayNameAnother = CONFIG_FILE_NAMES.some((name) => mayNameDataDir(join(config, name)));
  return mayNameAnother || process.env.TILLER_CONFIG ? undefined : data;
}

/** A NUL is the sign of UTF-16, which this cannot read. */
function mayNameDataDir(file: string): boolean {
  return existsSync(file) && /dataDir|\0/.test(readFileSync(file, 'utf8'));
}
