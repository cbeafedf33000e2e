import { lstat, readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { hasCode, messageOf, TillerError } from '../protocol/errors';
import type { Options } from '../protocol/options';

/** True if `target` is `folder` or lies below it. Both are absolute, with links resolved. */
export function isInside(folder: string, target: string): boolean {
  const relative = path.relative(folder, target);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/**
 * The real path of a file that an agent names, if it is within a root and none of Tiller's own. A relative path
 * starts at the first root. To be read it must exist; to be written neither it nor its folders need to.
 */
export async function resolveInRoots(
  given: string,
  roots: readonly string[],
  { dataDir, policyFile, tokenFile }: Pick<Options, 'dataDir' | 'policyFile' | 'tokenFile'>,
  purpose: 'read' | 'write',
): Promise<string> {
  const name = JSON.stringify(given.slice(0, 300));
  const [firstRoot] = roots;
  if (firstRoot === undefined) {
    throw new TillerError('blocked_by_policy', `No folder is open to files such as ${name}. Open and trust a folder.`);
  }
  if (given === '' || given.includes('\0')) throw new TillerError('invalid_input', `${name} is not a file's path.`);

  const target = await resolveLinks(path.resolve(firstRoot, given)).catch((error: unknown) => {
    throw new TillerError('invalid_input', `${name} cannot be used: ${messageOf(error)}. Check the path.`);
  });
  const realRoots = await Promise.all(roots.map((root) => realpath(root).catch(() => path.resolve(root))));
  if (!realRoots.some((root) => isInside(root, target.path))) {
    const remedy = `Use a file within ${roots.join(' or ')}.`;
    throw new TillerError('blocked_by_policy', `${name} leads outside the allowed folders. ${remedy}`);
  }
  const ownPaths = { 'data folder': dataDir, 'policy file': policyFile, 'token file': tokenFile };
  for (const [role, own] of Object.entries(ownPaths)) {
    const real = own === undefined ? undefined : (await resolveLinks(path.resolve(own))).path;
    if (real !== undefined && (isInside(real, target.path) || isInside(target.path, real))) {
      throw new TillerError(
        'blocked_by_policy',
        `${name} overlaps Tiller's ${role}, which holds tokens. Use another path.`,
      );
    }
  }
  if (purpose === 'read' && !target.exists) {
    throw new TillerError('not_found', `There is no file ${name}. A relative path starts at ${firstRoot}.`);
  }
  if (purpose === 'read' && (await holdsLink(target.path))) {
    const cause = `The folder ${name} holds links, which could lead outside the allowed folders.`;
    throw new TillerError('blocked_by_policy', `${cause} Name its files instead.`);
  }
  return target.path;
}

async function holdsLink(real: string): Promise<boolean> {
  if (!(await lstat(real)).isDirectory()) return false;
  for (const entry of await readdir(real, { withFileTypes: true })) {
    if (entry.isSymbolicLink() || (entry.isDirectory() && (await holdsLink(path.join(real, entry.name))))) return true;
  }
  return false;
}

/** Resolves the links in as much of an absolute path as exists. */
async function resolveLinks(absolute: string): Promise<{ path: string; exists: boolean }> {
  try {
    return { path: await realpath(absolute), exists: true };
  } catch (error) {
    const parent = path.dirname(absolute);
    if (!hasCode(error, 'ENOENT', 'ENOTDIR') || parent === absolute) throw error;
    // A write through a dangling link would land wherever the link points.
    const [link] = await Promise.allSettled([lstat(absolute)]);
    if (link.status === 'fulfilled') throw new Error(`${absolute} is a link that leads nowhere`, { cause: error });
    return { path: path.join((await resolveLinks(parent)).path, path.basename(absolute)), exists: false };
  }
}
