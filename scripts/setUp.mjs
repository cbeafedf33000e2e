// This file runs before anything is installed, so it imports no package.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_DIR, runNode } from './run.mjs';

const readJson = (path) => JSON.parse(readFileSync(join(PROJECT_DIR, path), 'utf8'));

function hasDependencies() {
  const { packages } = readJson('package-lock.json');
  const { dependencies, devDependencies } = packages[''];
  return Object.keys({ ...dependencies, ...devDependencies }).every((name) => {
    const manifest = `node_modules/${name}/package.json`;
    const lockedVersion = packages[`node_modules/${name}`].version;
    return existsSync(join(PROJECT_DIR, manifest)) && readJson(manifest).version === lockedVersion;
  });
}

async function installDependencies() {
  // "npm ci" would empty the folder that the link points to.
  if (lstatSync(join(PROJECT_DIR, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new Error('node_modules is a link to a folder that does not match package-lock.json. Update one of them.');
  }
  // On Windows npm is a batch file, which only a shell can start. Its own script needs none.
  const npm = process.env.npm_execpath;
  if (!npm) throw new Error('The dependencies are missing. Run this through npm, as "npm start" or "npm test".');
  console.log('Installing the dependencies.');
  await runNode(npm, 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}

function overrideRootRefusal() {
  if (process.getuid?.() !== 0 || process.env.TILLER_ALLOW_ROOT) return;
  console.warn("Warning: you are root, so this script sets TILLER_ALLOW_ROOT, and Chromium's sandbox is off.");
  process.env.TILLER_ALLOW_ROOT = 'true';
}

/** Takes a fresh clone to a build, a tiller.vsix and a browser, or ends the process with the reason. */
export async function setUp(browserFlags = []) {
  try {
    overrideRootRefusal();
    if (!hasDependencies()) await installDependencies();
    await runNode('scripts/package.mjs');
    await runNode('dist/cli.js', 'install-browser', ...browserFlags);
  } catch (error) {
    console.error(`Set-up stopped: ${error.message}`);
    process.exit(1);
  }
}
