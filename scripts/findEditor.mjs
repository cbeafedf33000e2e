import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { lock } from 'proper-lockfile';
import { run } from './run.mjs';

// The editor tests use hooks that are internal to VS Code, so the version is fixed.
const VERSION = '4.114.0';
export const ENTRY = 'share/code-server/out/node/entry.js';

const installArgs = (prefix) => ['create', '-y', '-p', prefix, '-c', 'conda-forge', `code-server=${VERSION}`];

async function install(prefix) {
  console.log(`Installing code-server ${VERSION} in ${prefix}.`);
  await rm(prefix, { recursive: true, force: true });
  try {
    await run('micromamba', [...installArgs(prefix), '--quiet']);
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
    throw new Error(
      `code-server ${VERSION} is missing, and so is micromamba, which installs it. Install micromamba and try again, ` +
        `or run "conda ${installArgs('DIR').join(' ')}" and set TEST_CODE_SERVER to DIR.`,
      { cause: error },
    );
  }
}

/**
 * Finds or installs a real VS Code for the editor tests.
 * @returns {Promise<string>} the install's prefix, which holds bin/node and share/code-server
 */
export async function ensureCodeServer() {
  if (process.env.TEST_CODE_SERVER) {
    const chosen = resolve(process.env.TEST_CODE_SERVER);
    if (existsSync(join(chosen, ENTRY))) return chosen;
    throw new Error(`TEST_CODE_SERVER is ${chosen}, which has no ${ENTRY}. Set it to a conda prefix, or unset it.`);
  }

  const prefix = join(envPaths('tiller-test', { suffix: '' }).cache, `code-server-${VERSION}`);
  // A conda prefix cannot be moved into place once it is whole, so a marker tells it from an interrupted one.
  const marker = join(prefix, 'installed');
  if (existsSync(marker)) return prefix;

  await mkdir(dirname(prefix), { recursive: true });
  const release = await lock(prefix, { realpath: false, stale: 60_000, retries: { retries: 900, factor: 1 } });
  try {
    if (!existsSync(marker)) {
      await install(prefix);
      await writeFile(marker, '');
    }
  } finally {
    await release();
  }
  return prefix;
}
