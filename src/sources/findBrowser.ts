import { access, constants, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';
import { TillerError } from '../protocol/errors';

const COMMANDS = [
  'google-chrome-stable',
  'google-chrome',
  'chromium',
  'microsoft-edge-stable',
  'microsoft-edge',
  // On Ubuntu this one starts a snap, which cannot use a hidden data folder.
  'chromium-browser',
];
const LINUX_PATHS = ['/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge'];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PATHS = [
  'Google\\Chrome\\Application\\chrome.exe',
  'Chromium\\Application\\chrome.exe',
  'Microsoft\\Edge\\Application\\msedge.exe',
];

/** The browser to launch: the one that is set, else an installed one, else the one that Playwright downloaded. */
export async function findBrowser(executablePath: string | undefined): Promise<string> {
  if (executablePath) {
    if (await isProgram(executablePath)) return executablePath;
    throw new TillerError(
      'browser_not_found',
      `executablePath is ${executablePath}, which is not a program that can be run. ` +
        "Point it at the browser's own file, or unset it and run `tiller install-browser`.",
    );
  }
  for (const path of browserCandidates(process.platform, process.env, homedir())) {
    if (await isProgram(path)) return path;
  }
  const { chromium } = await import('playwright-core');
  if (await isProgram(chromium.executablePath())) return chromium.executablePath();
  throw new TillerError(
    'browser_not_found',
    'No Chrome, Chromium or Edge was found. Run `tiller install-browser`, or set executablePath.',
  );
}

/** Where an installed browser may be, best first. */
export function browserCandidates(platform: NodeJS.Platform, env: NodeJS.ProcessEnv, home: string): string[] {
  const paths = platform === 'win32' ? win32 : posix;
  const searchPath = (env.PATH ?? '').split(paths.delimiter);
  const within = (folders: string[], names: string[]): string[] => {
    // A relative or empty entry would let the working folder supply the browser.
    const absolute = folders.filter((folder) => paths.isAbsolute(folder));
    return names.flatMap((name) => absolute.map((folder) => paths.join(folder, name)));
  };

  if (platform === 'win32') {
    const roots = [env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']].filter((root) => root !== undefined);
    return [...within(roots, WINDOWS_PATHS), ...within(searchPath, ['chrome.exe', 'chromium.exe', 'msedge.exe'])];
  }
  if (platform === 'darwin') {
    const programs = MAC_APPS.map((app) => `${app}.app/Contents/MacOS/${app}`);
    return [...within(['/Applications', paths.join(home, 'Applications')], programs), ...within(searchPath, COMMANDS)];
  }
  return [...within([...searchPath, '/usr/bin'], COMMANDS), ...LINUX_PATHS];
}

async function isProgram(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    return (await stat(path)).isFile();
  } catch {
    return false;
  }
}
