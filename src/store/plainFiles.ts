import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { hasCode } from '../protocol/errors';
import { storageFailure } from './storageFailure';

const versioned = z.object({ version: z.number() });

export function ignoreMissing(error: unknown): undefined {
  if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'ESRCH')) throw error;
  return undefined;
}

/** The same for a call that throws. */
export function unlessMissing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    ignoreMissing(error);
    return undefined;
  }
}

export function isNewerThan(version: number, json: unknown): boolean {
  return (versioned.safeParse(json).data?.version ?? version) > version;
}

/** A file's text, or undefined if there is no such file. */
export async function readIfPresent(file: string): Promise<string | undefined> {
  try {
    return await readFile(file, 'utf8').catch(ignoreMissing);
  } catch (error) {
    throw storageFailure(file, error);
  }
}

/** Undefined for a damaged file. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
