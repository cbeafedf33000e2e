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

export async function ensureDependencies() {
  if (hasDependencies()) return;
  // "npm ci" would empty the folder that the link points to.
  if (lstatSync(join(PROJECT_DIR, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new Error('node_modules is a link to a folder that does not match package-lock.json. Update one of them.');
  }
  // On Windows npm is a batch file, which only a shell can start. Its own script needs none.
  const npm = process.env.npm_execpath;
  if (!npm) throw new Error('The dependencies are missing. Run this through npm, as "npm start" or "npm test".');
  console.log('Installing the dependencies.');
  // The flags of an outer npm, such as --global, reach this one through the environment.
  const here = ['--global=false', '--dry-run=false', '--include=dev'];
  await runNode(npm, 'ci', ...here, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error');
}

function overrideRootRefusal() {
  if (process.getuid?.() !== 0 || process.env.TILLER_ALLOW_ROOT) return;
  console.warn("Warning: you are root, so this script sets TILLER_ALLOW_ROOT, and Chromium's sandbox is off.");
  process.env.TILLER_ALLOW_ROOT = 'true';
}

/** npm passes a signal to the shell that it runs a script in, and some shells die without passing it on. */
function endWithNpm() {
  if (!process.env.npm_lifecycle_event) return;
  const shell = process.ppid;
  const timer = setInterval(() => {
    if (process.ppid === shell) return;
    clearInterval(timer);
    process.kill(process.pid, 'SIGTERM');
  }, 250).unref();
}

/** Takes a fresh clone to a build, a tiller.vsix and a browser, or ends the process with the reason. */
export async function setUp(browserFlags = []) {
  try {
    endWithNpm();
    overrideRootRefusal();
    await ensureDependencies();
    await runNode('scripts/package.mjs');
    await runNode('dist/cli.js', 'install-browser', ...browserFlags);
  } catch (error) {
    console.error(`Set-up stopped: ${error.message}`);
    process.exit(1);
  }
}
