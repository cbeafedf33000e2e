import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { unescape } from 'node:querystring';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { canonicalHost, isAddress } from '../policy/addresses';
import { SITE_LEVELS, type SiteLevel } from '../protocol/approvals';
import { hasCode, TillerError } from '../protocol/errors';
import { shorten } from '../protocol/shorten';
import { isNewerThan, parseJson } from './plainFiles';
import { storageFailure } from './storageFailure';

// One small file a site, so that two runtimes never write over each other's grants. Nothing is cached between calls, so
// every runtime sees a change at once.

const VERSION = 1;
const EXTENSION = '.json';
const MAX_SITE_LENGTH = 250;

const grantSchema = z.object({ version: z.literal(VERSION), level: z.enum(SITE_LEVELS) });

/** A file that cannot be used has no level, and says why. */
export type SiteGrant = { site: string; level: SiteLevel } | { site: string; level?: undefined; fault: string };

/** Reads a host or an address as a person would type it. A port and a path do not count. */
export function parseSite(typed: string): string {
  const text = typed.trim().replace(/^\*?\./, '');
  const hostname = URL.parse(/^https?:\/\//i.test(text) ? text : `http://${text}`)?.hostname;
  const host = /@|^(?!https?:)\w+:\/\/|^\d+$/i.test(text) ? undefined : canonicalHost(hostname ?? text);
  if (host && host.length <= MAX_SITE_LENGTH && (isAddress(host) || /^[\w-]+(\.[\w-]+)*$/.test(host))) return host;
  const given = JSON.stringify(shorten(typed, 80));
  throw new TillerError('invalid_input', `${given} is not a site. Give a host such as example.com.`);
}

/** The sites that have a grant. */
export function grantedSites(dataDir: string): string[] {
  try {
    const names = readdirSync(folderOf(dataDir)).filter((name) => name.endsWith(EXTENSION));
    return names.map((name) => unescape(name.slice(0, -EXTENSION.length)));
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return [];
    throw storageFailure(folderOf(dataDir), error);
  }
}

export function readGrant(dataDir: string, site: string): SiteGrant | undefined {
  const file = fileOf(dataDir, site);
  try {
    const json = parseJson(readFileSync(file, 'utf8').replace(/^\ufeff/, ''));
    const level = grantSchema.safeParse(json).data?.level;
    if (level) return { site, level };
    return { site, fault: isNewerThan(VERSION, json) ? 'was written by a newer Tiller' : 'is damaged' };
  } catch (error) {
    return hasCode(error, 'ENOENT', 'ENOTDIR') ? undefined : { site, fault: 'cannot be read' };
  }
}

export function listGrants(dataDir: string): SiteGrant[] {
  return grantedSites(dataDir)
    .sort()
    .flatMap((site) => readGrant(dataDir, site) ?? []);
}

export function writeGrant(dataDir: string, site: string, level: SiteLevel): void {
  const file = fileOf(dataDir, site);
  try {
    mkdirSync(folderOf(dataDir), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(file, `${JSON.stringify({ version: VERSION, level })}\n`, { mode: 0o600 });
  } catch (error) {
    throw storageFailure(file, error);
  }
}

export function removeGrant(dataDir: string, site: string): void {
  const file = fileOf(dataDir, site);
  try {
    rmSync(file);
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw storageFailure(file, error);
    throw new TillerError('not_found', `${site} has no grant. List them with tiller sites.`);
  }
}

function folderOf(dataDir: string): string {
  return join(dataDir, 'sites');
}

function fileOf(dataDir: string, site: string): string {
  return join(folderOf(dataDir), encodeURIComponent(site) + EXTENSION);
}
