import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { SCOPES } from '../policy/scopes';
import { storageFailure } from './storageFailure';
import { randomToken } from './storedTokens';
import { replaceWhole } from './wholeFile';

// Each token is one file, named by the token's hash and never changed. So runtimes need no lock to share the folder.

const VERSION = 1;
const FILE_NAME = /^[\da-f]{64}\.json$/;

const names = z.array(z.string()).default([]);
const issuedSchema = z.object({
  version: z.literal(VERSION),
  /** Tokens of one name are one caller, as an OAuth grant's are. */
  name: z.string(),
  scopes: z.array(z.enum(SCOPES)),
  allow: names,
  deny: names,
  profiles: names,
  sources: z.array(z.string()).default(['launched']),
  issuedAt: z.number(),
  /** In milliseconds since 1970. */
  expiresAt: z.number().optional(),
  audience: z.string().optional(),
  clientId: z.string().optional(),
  /** It can only be exchanged for another token. */
  use: z.literal('refresh').optional(),
});

export type TokenRequest = Omit<z.input<typeof issuedSchema>, 'version' | 'issuedAt'>;
export type IssuedToken = z.output<typeof issuedSchema> & { file: string };

const folderOf = (dataDir: string): string => join(dataDir, 'issued');

function fileNameOf(token: string): string {
  return `${createHash('sha256').update(token).digest('hex')}.json`;
}

function hasExpired({ expiresAt }: IssuedToken): boolean {
  return expiresAt !== undefined && expiresAt <= Date.now();
}

/** Returns the token, which is stored nowhere. */
export async function issueToken(dataDir: string, request: TokenRequest): Promise<string> {
  const token = randomToken();
  const file = join(folderOf(dataDir), fileNameOf(token));
  const text = JSON.stringify({ version: VERSION, ...request, issuedAt: Date.now() });
  await revokeIssued(dataDir, hasExpired);
  try {
    await replaceWhole(file, `${text}\n`);
  } catch (error) {
    throw storageFailure(file, error);
  }
  return token;
}

/** Undefined for a token that is unknown, revoked or expired. */
export function findIssued(dataDir: string, token: string): IssuedToken | undefined {
  const issued = readIssued(join(folderOf(dataDir), fileNameOf(token)));
  return issued && !hasExpired(issued) ? issued : undefined;
}

/** It changes whenever a token is issued or revoked. */
export function issuedFiles(dataDir: string): string[] {
  const folder = folderOf(dataDir);
  const found = existsSync(folder) ? readdirSync(folder) : [];
  return found.filter((name) => FILE_NAME.test(name)).map((name) => join(folder, name));
}

/** The oldest first, without those that have expired. */
export function listIssued(dataDir: string): IssuedToken[] {
  const all = issuedFiles(dataDir).flatMap((file) => readIssued(file) ?? []);
  return all.filter((issued) => !hasExpired(issued)).sort((a, b) => a.issuedAt - b.issuedAt);
}

/** Returns how many there were. Without `matches` it revokes all, those of a newer Tiller too. */
export async function revokeIssued(dataDir: string, matches?: (issued: IssuedToken) => boolean): Promise<number> {
  const files = issuedFiles(dataDir).filter((file) => {
    if (!matches) return true;
    const issued = readIssued(file);
    return issued !== undefined && matches(issued);
  });
  await Promise.all(files.map((file) => rm(file, { force: true }))).catch((error: unknown) => {
    throw storageFailure(folderOf(dataDir), error);
  });
  // A refresh that was under way may have issued successors since the folder was read.
  return files.length === 0 ? 0 : files.length + (await revokeIssued(dataDir, matches));
}

/** A file that is gone, damaged or of a newer version grants nothing. */
function readIssued(file: string): IssuedToken | undefined {
  try {
    return { ...issuedSchema.parse(JSON.parse(readFileSync(file, 'utf8'))), file };
  } catch {
    return undefined;
  }
}
