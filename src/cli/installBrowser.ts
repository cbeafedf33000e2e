import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import { hasCode, TillerError } from '../protocol/errors';
import { findBrowser } from '../sources/findBrowser';
import { isRoot } from '../sources/launchedSource';

/** Each package manager, with the arguments of its runs. */
const PACKAGE_MANAGERS: Record<string, string[][]> = {
  'apt-get': [['update'], ['install', '-y', 'chromium']],
  dnf: [['install', '-y', 'chromium']],
  zypper: [['--non-interactive', 'install', 'chromium']],
  pacman: [['-S', '--noconfirm', '--needed', 'chromium']],
  apk: [['add', 'chromium']],
};

async function succeeds(program: string, args: string[], env: NodeJS.ProcessEnv): Promise<boolean> {
  const child = spawn(program, args, { stdio: 'inherit', env: { ...process.env, ...env } });
  await once(child, 'exit');
  return child.exitCode === 0;
}

/** On Linux a browser can lack a library, or be the stub of a snap. On Windows `--version` would open a window. */
async function starts(browser: string): Promise<boolean> {
  if (process.platform !== 'linux') return existsSync(browser);
  return promisify(execFile)(browser, ['--version'], { timeout: 30_000 }).then(
    () => true,
    () => false,
  );
}

async function workingBrowser(): Promise<string | undefined> {
  try {
    const browser = await findBrowser(undefined);
    return (await starts(browser)) ? browser : undefined;
  } catch (error) {
    if (hasCode(error, 'browser_not_found')) return undefined;
    throw error;
  }
}

async function download(): Promise<string | undefined> {
  const cli = join(dirname(require.resolve('playwright-core/package.json')), 'cli.js');
  // Playwright would otherwise delete browsers that it thinks no project uses.
  const env = { PLAYWRIGHT_SKIP_BROWSER_GC: '1' };
  // Its exit code is no guide, because it also fetches FFmpeg, which Tiller can do without.
  await succeeds(process.execPath, [cli, 'install', '--no-shell', 'chromium'], env);
  const { chromium } = await import('playwright-core');
  return (await starts(chromium.executablePath())) ? chromium.executablePath() : undefined;
}

function isOnPath(program: string): boolean {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.some((folder) => isAbsolute(folder) && existsSync(join(folder, program)));
}

async function installSystemPackage(): Promise<string> {
  const giveUp = (remedy: string): TillerError =>
    new TillerError('browser_not_found', `Playwright's download gave no working browser. ${remedy}`);
  if (process.platform === 'darwin') throw giveUp('Run: brew install --cask google-chrome');
  if (process.platform === 'win32') throw giveUp('Run: winget install --id Google.Chrome');

  const byHand = 'Install Chrome, Chromium or Edge yourself, and set executablePath if Tiller does not find it.';
  const manager = Object.entries(PACKAGE_MANAGERS).find(([program]) => isOnPath(program));
  if (!manager) throw giveUp(byHand);
  const [program, runs] = manager;
  if (!isRoot()) throw giveUp(`Run: ${runs.map((args) => `sudo ${program} ${args.join(' ')}`).join(' && ')}`);

  console.log(`Installing Chromium with ${program} instead.`);
  // Only the last run decides: one unreachable repository fails an update that is otherwise good.
  let installed = false;
  for (const args of runs) installed = await succeeds(program, args, { DEBIAN_FRONTEND: 'noninteractive' });
  const browser = installed ? await workingBrowser() : undefined;
  if (!browser) throw giveUp(`Nor did ${program}. ${byHand}`);
  return browser;
}

async function existingBrowser(executablePath: string | undefined): Promise<string | undefined> {
  // A browser that was chosen is never replaced: if it is missing, that is the error.
  return executablePath ? findBrowser(executablePath) : workingBrowser();
}

export async function installBrowser(executablePath: string | undefined, force: boolean): Promise<void> {
  const existing = force ? undefined : await existingBrowser(executablePath);
  if (existing) {
    console.log(`Found ${existing}, so there is nothing to install.`);
    return;
  }
  const installed = (await download()) ?? (await installSystemPackage());
  console.log(`Installed ${installed}.`);
  const inUse = executablePath ?? (await findBrowser(undefined));
  if (inUse !== installed) console.log(`Set executablePath to it, or Tiller goes on using ${inUse}.`);
}
