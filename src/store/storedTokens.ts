import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode, TillerError } from '../protocol/errors';
import { storageFailure } from './storageFailure';
import { createWhole } from './wholeFile';

const VERSION = 1;

export interface StoredTokens {
  /** Used when no token is chosen. */
  ownerToken: string;
  /** Keeps an agent from testing guesses at a short chosen token against its own. */
  agentKey: string;
}

export function randomToken(): string {
  return randomBytes(24).toString('hex');
}

/** Reads the data folder's secrets, and makes them on first use. */
export async function loadStoredTokens(dataDir: string): Promise<StoredTokens> {
  const file = join(dataDir, 'tokens.json');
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

/** Checked without zod, because the editor reads this file as it activates. */
function parse(file: string, text: string): StoredTokens {
  const damaged = new TillerError('storage_failed', `${file} is damaged. Delete it to get new tokens.`);
  let fields: Record<string, unknown>;
  try {
    // Spreading any JSON value gives an object of unknown fields.
    fields = { ...(JSON.parse(text.trim()) as object) };
  } catch {
    throw damaged;
  }
  const { version, ownerToken, agentKey } = fields;
  if (typeof version === 'number' && version > VERSION) {
    throw new TillerError('unsupported', `${file} was written by a newer Tiller. Update Tiller, or set dataDir.`);
  }
  if (version !== VERSION || !isSecret(ownerToken) || !isSecret(agentKey)) throw damaged;
  return { ownerToken, agentKey };
}

function isSecret(value: unknown): value is string {
  return typeof value === 'string' && /^[!-~]{16,}$/.test(value);
}
