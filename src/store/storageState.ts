import { mkdir, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { TillerError } from '../protocol/errors';
import { describeIssues } from './describeIssues';
import { parseExportedJson, readExportedText } from './exportedJson';
import { ignoreMissing } from './plainFiles';
import { storageFailure } from './storageFailure';

// Playwright's storageState format. It is theirs, so it has no version of Tiller's.

const MAX_FILE_MIB = 50;
const MAX_COOKIES = 10_000;
const MAX_ORIGINS = 1000;
/** The last second of the year 9999. */
const MAX_EXPIRES = 253_402_300_799;

export const expiresSchema = z
  .number()
  .refine((seconds) => seconds <= MAX_EXPIRES, 'expected seconds since 1970, not milliseconds')
  .refine((seconds) => seconds === -1 || seconds >= 0, 'expected seconds since 1970, or -1 for a session cookie');

const cookieSchema = z.object({
  // Spaces around these are no part of a cookie.
  name: z.string().trim(),
  value: z.string().trim(),
  domain: z.string().trim().min(1),
  path: z.string().trim().startsWith('/').default('/'),
  expires: expiresSchema.default(-1),
  httpOnly: z.boolean().default(false),
  secure: z.boolean().default(false),
  sameSite: z.enum(['Strict', 'Lax', 'None']).default('Lax'),
  partitionKey: z.string().optional(),
  _crHasCrossSiteAncestor: z.boolean().optional(),
});

const originSchema = z.object({
  origin: z.url({ protocol: /^https?$/ }).transform((url) => new URL(url).origin),
  localStorage: z.array(z.object({ name: z.string(), value: z.string() })),
  indexedDB: z.array(z.unknown()).optional(),
});

const stateSchema = z.object({
  cookies: z.array(cookieSchema).max(MAX_COOKIES),
  origins: z.array(originSchema).max(MAX_ORIGINS).default([]),
});

export type StateCookie = z.output<typeof cookieSchema>;
export type StorageState = z.output<typeof stateSchema>;

/** An error never repeats the text, which holds logins. `source` names it. */
export function parseStorageState(text: string, source: string): StorageState {
  const parsed = stateSchema.safeParse(parseExportedJson(text, source));
  if (parsed.success) return parsed.data;
  const problems = describeIssues(parsed.error);
  const remedy = 'It should be { "cookies": [], "origins": [] }, as export or Playwright writes it.';
  throw new TillerError('invalid_input', `${source} is not a storage state. ${problems}. ${remedy}`);
}

export async function readStorageState(path: string): Promise<StorageState> {
  return parseStorageState(await readExportedText(path, MAX_FILE_MIB), path);
}

/** Only its owner can read the file. It replaces an earlier state, but nothing else. */
export async function writeStorageState(path: string, state: StorageState): Promise<void> {
  try {
    if ((await stat(path).catch(ignoreMissing))?.size) await readStorageState(path);
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, `${JSON.stringify(state, null, 2)}\n`, { mode: 0o600 });
  } catch (error) {
    if (error instanceof TillerError) {
      throw new TillerError('invalid_input', `${path} exists and is not a storage state. Choose another path.`);
    }
    throw storageFailure(path, error, 'choose another path');
  }
}
