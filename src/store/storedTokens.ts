import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { hasCode, TillerError } from '../protocol/errors';
import { isNewerThan, parseJson } from './plainFiles';
import { storageFailure } from './storageFailure';
import { createWhole } from './wholeFile';

const VERSION = 1;

const secret = z.string().regex(/^[!-~]{16,}$/);
const fileSchema = z.object({ version: z.literal(VERSION), ownerToken: secret, agentKey: secret });

export interface StoredTokens {
  /** Used when no token is chosen. */
  ownerToken: string;
  /** Keeps an agent from testing guesses at a short chosen token against its own. */
  agentKey: string;
}

export function tokensFile(dataDir: string): string {
  return join(dataDir, 'tokens.json');
}

export function randomToken(): string {
  return randomBytes(24).toString('hex');
}

/** Reads the data folder's secrets, and makes them on first use. */
export async function loadStoredTokens(dataDir: string): Promise<StoredTokens> {
  const file = tokensFile(dataDir);
  try {
    const text = await readFile(file, 'utf8').catch(async (error: unknown) => {
      if (!hasCode(error, 'ENOENT')) throw error;
      const content = { version: VERSION, ownerToken: randomToken(), agentKey: randomToken() };
      await createWhole(file, `${JSON.stringify(content, undefined, 2)}\n`);
      return readFile(file, 'utf8');
    });
    return parse(file, text);
  } catch (error) {
    throw storageFailure(file, error);
  }
}

function parse(file: string, text: string): StoredTokens {
  const json = parseJson(text.trim());
  // Compiling a parser would cost every start more than this one use of it.
  const { data } = fileSchema.safeParse(json, { jitless: true });
  if (data) return { ownerToken: data.ownerToken, agentKey: data.agentKey };
  if (isNewerThan(VERSION, json)) {
    throw new TillerError('unsupported', `${file} was written by a newer Tiller. Update Tiller, or set dataDir.`);
  }
  throw new TillerError('storage_failed', `${file} is damaged. Delete it to get new tokens.`);
}
