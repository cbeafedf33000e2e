import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** A screen, a window manager, a keyboard and another window, each with its Debian package. */
const PACKAGES = { Xvfb: 'xvfb', openbox: 'openbox', xdotool: 'xdotool', xterm: 'xterm' };

const isInstalled = (program) => process.env.PATH.split(delimiter).some((dir) => existsSync(join(dir, program)));

/** Installs the X11 desktop that the test of a headed browser runs on, or names the command that does. */
export function ensureDesktop() {
  const missing = Object.entries(PACKAGES).flatMap(([program, name]) => (isInstalled(program) ? [] : name));
  if (process.platform !== 'linux' || missing.length === 0) return;
  if (process.getuid() !== 0 || !isInstalled('apt-get')) {
    throw new Error(`The test of a headed browser needs a desktop: sudo apt-get install ${missing.join(' ')}`);
  }
  console.log(`Installing ${missing.join(', ')}.`);
  const quiet = { stdio: ['ignore', 'ignore', 'inherit'], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  execFileSync('apt-get', ['update', '-qq'], quiet);
  execFileSync('apt-get', ['install', '-y', '-qq', ...missing], quiet);
}
