import { messageOf, TillerError } from '../protocol/errors';

export function storageFailure(path: string, cause: unknown): TillerError {
  if (cause instanceof TillerError) return cause;
  const message = `Could not use ${path}: ${messageOf(cause)}. Make it writable, or set dataDir to another folder.`;
  return new TillerError('storage_failed', message, { cause });
}
