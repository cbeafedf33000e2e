import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

export const PYTHON_DOCS = '/usr/share/doc/python3/html';

const isInstalled = (sign) =>
  isAbsolute(sign) ? existsSync(sign) : process.env.PATH.split(delimiter).some((dir) => existsSync(join(dir, sign)));

/** Installs what is missing, or names the command that does. Each package stands under a program or path of its own. */
function ensurePackages(need, packages) {
  const missing = Object.entries(packages).flatMap(([sign, name]) => (isInstalled(sign) ? [] : name));
  if (missing.length === 0) return;
  if (process.getuid?.() !== 0 || !isInstalled('apt-get')) {
    throw new Error(`${need}: sudo apt-get install ${missing.join(' ')}`);
  }
  console.log(`Installing ${missing.join(', ')}.`);
  const quiet = { stdio: ['ignore', 'ignore', 'inherit'], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  execFileSync('apt-get', ['update', '-qq'], quiet);
  execFileSync('apt-get', ['install', '-y', '-qq', ...missing], quiet);
}

/** A screen, a window manager, a keyboard and another window. */
export function ensureDesktop() {
  if (process.platform !== 'linux') return;
  const packages = { Xvfb: 'xvfb', openbox: 'openbox', xdotool: 'xdotool', xterm: 'xterm' };
  ensurePackages('The test of a headed browser needs a desktop', packages);
}

export function ensureSsh() {
  ensurePackages('The test of SSH needs a server', { '/usr/sbin/sshd': 'openssh-server', ssh: 'openssh-client' });
}

export function ensureSelenium() {
  const python = '/usr/lib/python3/dist-packages/selenium';
  const packages = { chromedriver: 'chromium-driver', [python]: 'python3-selenium', java: 'default-jre-headless' };
  ensurePackages('The tests of WebDriver, the proxy and the Grid need their real clients', {
    ...packages,
    curl: 'curl',
  });
}

export function ensureContainerParts() {
  const packages = { tini: 'tini', '/usr/share/doc/python3-seccomp': 'python3-seccomp' };
  ensurePackages('The test of the container needs its init, and a loader for its seccomp profile', packages);
}

export function ensureSearx() {
  ensurePackages('The test of SearXNG needs searx', { 'searx-run': 'searx' });
}

export function ensurePythonDocs() {
  ensurePackages("The benchmark needs Python's documentation", { [PYTHON_DOCS]: 'python3-doc' });
}

export function ensureKeyring() {
  const packages = { 'dbus-daemon': 'dbus', 'gnome-keyring-daemon': 'gnome-keyring', 'secret-tool': 'libsecret-tools' };
  ensurePackages('The test of secrets needs a Secret Service', packages);
}
