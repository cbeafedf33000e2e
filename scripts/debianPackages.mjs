// This file runs before anything is installed, so it imports no package.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

export const PYTHON_DOCS = '/usr/share/doc/python3/html';

/** Each package stands under a program or a path that shows that it is installed. */
const TEST_PARTS = {
  // A desktop for a headed browser: a screen, a window manager, a keyboard and another window.
  Xvfb: 'xvfb',
  openbox: 'openbox',
  xdotool: 'xdotool',
  xterm: 'xterm',
  // A Secret Service.
  'dbus-daemon': 'dbus',
  'gnome-keyring-daemon': 'gnome-keyring',
  'secret-tool': 'libsecret-tools',
  // Real servers and clients for search, SSH, the proxy, WebDriver and the Grid.
  'searx-run': 'searx',
  '/usr/sbin/sshd': 'openssh-server',
  ssh: 'openssh-client',
  curl: 'curl',
  chromedriver: 'chromium-driver',
  '/usr/lib/python3/dist-packages/selenium': 'python3-selenium',
  java: 'default-jre-headless',
  // The container's browser, fonts and init, and a loader for its seccomp profile.
  '/usr/lib/chromium/chrome-sandbox': 'chromium-sandbox',
  '/usr/share/doc/fonts-liberation': 'fonts-liberation',
  chromium: 'chromium',
  tini: 'tini',
  '/usr/share/doc/python3-seccomp': 'python3-seccomp',
};

const isInstalled = (sign) =>
  isAbsolute(sign) ? existsSync(sign) : process.env.PATH.split(delimiter).some((dir) => existsSync(join(dir, sign)));

/** Installs what is missing, or names the command that does. */
function ensurePackages(need, packages) {
  const missing = Object.entries(packages).flatMap(([sign, name]) => (isInstalled(sign) ? [] : name));
  if (missing.length === 0) return;
  if (process.getuid?.() !== 0 || !isInstalled('apt-get')) {
    throw new Error(`${need}: sudo apt-get install ${missing.join(' ')}`);
  }
  console.log(`Installing ${missing.join(', ')}.`);
  const quiet = { stdio: ['ignore', 'ignore', 'inherit'], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  execFileSync('apt-get', ['update', '-qq'], quiet);
  execFileSync('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...missing], quiet);
}

export function ensureTestParts() {
  ensurePackages("Some tests need programs that are missing. Debian's packages of them", TEST_PARTS);
}

export function ensurePythonDocs() {
  ensurePackages("The benchmark needs Python's documentation", { [PYTHON_DOCS]: 'python3-doc' });
}
