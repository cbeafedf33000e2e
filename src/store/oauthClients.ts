import { readdir, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { hasCode } from '../protocol/errors';
import { storageFailure } from './storageFailure';
import { replaceWhole } from './wholeFile';

// One file a client, so that runtimes which share a data folder never write over each other.

const VERSION = 1;

const clientSchema = z.object({
  id: z.uuid(),
  /** What it calls itself. */
  name: z.string(),
  redirectUris: z.array(z.string()),
  /** Kept as it is, because the SDK compares it. It gives no access without a grant. */
  secret: z.string().optional(),
  registeredAt: z.number(),
});
const fileSchema = clientSchema.extend({ version: z.literal(VERSION) });

export type OAuthClient = z.infer<typeof clientSchema>;

const folderIn = (dataDir: string): string => join(dataDir, 'oauth-clients');
const fileOf = (dataDir: string, id: string): string => join(folderIn(dataDir), `${id}.json`);

export async function saveClient(dataDir: string, client: OAuthClient): Promise<void> {
  const file = fileOf(dataDir, client.id);
  try {
    await replaceWhole(file, JSON.stringify({ version: VERSION, ...client }));
  } catch (error) {
    throw storageFailure(file, error);
  }
}

/** A damaged file, or a newer Tiller's, is left alone and counts as no client. Its client then registers again. */
export async function findClient(dataDir: string, id: string): Promise<OAuthClient | undefined> {
  if (!clientSchema.shape.id.safeParse(id).success) return undefined;
  const file = fileOf(dataDir, id);
  try {
    return fileSchema.safeParse(JSON.parse((await readFile(file, 'utf8')).trim())).data;
  } catch (error) {
    if (error instanceof SyntaxError || hasCode(error, 'ENOENT')) return undefined;
    throw storageFailure(file, error);
  }
}

/** The oldest comes first. */
export async function listClients(dataDir: string): Promise<OAuthClient[]> {
  const names = await readdir(folderIn(dataDir)).catch((error: unknown) => {
    if (hasCode(error, 'ENOENT')) return [];
    throw storageFailure(folderIn(dataDir), error);
  });
  const found = await Promise.all(names.map((name) => findClient(dataDir, basename(name, '.json'))));
  return found.filter((client) => client !== undefined).sort((a, b) => a.registeredAt - b.registeredAt);
}

export function removeClient(dataDir: string, id: string): Promise<void> {
  return rm(fileOf(dataDir, id), { force: true });
}
