import { mkdir, readFile, readlink, rm, rmdir } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { ignoreMissing, parseJson } from '../store/plainFiles';
import { isRunning } from '../store/processes';

const PREVIOUS_BROWSER_WAIT_MS = 10_000;
const POLL_MS = 25;

/** Services that would contact the browser's maker or cover a page with a bubble, and that no flag turns off. */
const QUIET_PREFERENCES = {
  alternate_error_pages: { enabled: false },
  autofill: { profile_enabled: false, credit_card_enabled: false },
  browser: { enable_spellchecking: false },
  net: { network_prediction_options: 2 },
  // A page can open these in a new window, where Chromium starts a mail program without asking.
  policy: { url_blocklist: ['mailto:*', 'news:*', 'snews:*'] },
  profile: { exit_type: 'Normal', password_manager_leak_detection: false },
  safebrowsing: { enabled: false },
  search: { suggest_enabled: false },
  signin: { allowed: false, allowed_on_next_startup: false },
  spellcheck: { dictionaries: [], dictionary: '' },
  translate: { enabled: false },
};

const objectSchema = z.record(z.string(), z.unknown()).catch({});

/** Sets Tiller's preferences in Chromium's user data folder, and keeps all others. */
export async function writePreferences(browserDir: string, downloadsDir: string): Promise<void> {
  const file = join(browserDir, 'Default', 'Preferences');
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  const preferences = objectSchema.parse(parseJson((await readFile(file, 'utf8').catch(ignoreMissing)) ?? ''));
  const groups = {
    ...QUIET_PREFERENCES,
    download: { default_directory: downloadsDir, prompt_for_download: false },
    savefile: { default_directory: downloadsDir },
  };
  for (const [group, values] of Object.entries(groups)) {
    preferences[group] = { ...objectSchema.parse(preferences[group]), ...values };
  }
  preferences.credentials_enable_service = false;
  await writeFileAtomic(file, JSON.stringify(preferences), { mode: 0o600, fsync: false });
}

/** Readies a folder that an earlier browser used. The caller holds the profile's lock. */
export async function takeOver(browserDir: string): Promise<void> {
  // A browser whose runtime was killed needs a moment to save its cookies and leave.
  const deadline = Date.now() + PREVIOUS_BROWSER_WAIT_MS;
  while ((await isInUse(browserDir)) && Date.now() < deadline) await sleep(POLL_MS);
  // Chromium never clears a lock from another host name, and a container has a new one at each start.
  if (!(await isInUse(browserDir))) await rm(join(browserDir, 'SingletonLock'), { force: true });
  // Restoring the last session must bring back its cookies, but not its tabs.
  for (const name of ['Sessions', 'Sessions_Encrypted']) {
    await rm(join(browserDir, 'Default', name), { recursive: true, force: true });
  }
}

/** A browser that was killed leaves a socket in a folder of its own, in the system's temporary folder. */
export async function removeSingletonSocket(browserDir: string): Promise<void> {
  const socket = await readlink(join(browserDir, 'SingletonSocket')).catch(ignoreMissing);
  if (socket === undefined || !isAbsolute(socket)) return;
  const folder = dirname(socket);
  for (const name of ['SingletonSocket', 'SingletonCookie']) await rm(join(folder, name), { force: true });
  await rmdir(folder).catch(ignoreMissing);
}

async function isInUse(browserDir: string): Promise<boolean> {
  const holder = await readlink(join(browserDir, 'SingletonLock')).catch(ignoreMissing);
  const [, host, pid] = /^(.*)-([1-9]\d*)$/.exec(holder ?? '') ?? [];
  return host === hostname() && isRunning(Number(pid));
}
