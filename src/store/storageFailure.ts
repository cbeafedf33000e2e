import { hasCode, messageOf, TillerError } from '../protocol/errors';

/** `elsewhere` is how to use another place. */
export function storageFailure(path: string, cause: unknown, elsewhere = 'set dataDir to another folder'): TillerError {
  if (cause instanceof TillerError) return cause;
  const remedy = hasCode(cause, 'ENOSPC', 'EDQUOT') ? 'The disk is full. Free some space' : 'Make it writable';
  const message = `Could not use ${path}: ${reasonOf(cause)}. ${remedy}, or ${elsewhere}.`;
  return new TillerError('storage_failed', message, { cause });
}

function reasonOf(cause: unknown): string {
  // Making a folder with its parents, Node reports most failures as a missing path.
  const isMisreported = hasCode(cause, 'ENOENT') && messageOf(cause).includes(', mkdir ');
  return isMisreported ? 'no folder can be made there, as on a read-only file system' : messageOf(cause);
}
