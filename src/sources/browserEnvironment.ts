import { copyFile, mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { hasCode } from '../protocol/errors';

/** Tiller's own settings, which hold its tokens, and the desktop's permission to take the focus. */
const WITHHELD = /^(TILLER_.*|DESKTOP_STARTUP_ID|XDG_ACTIVATION_TOKEN)$/i;

/** The environment for one browser. It keeps the browser from writing to the person's home. */
export async function browserEnvironment(sessionDir: string, dataDir: string): Promise<NodeJS.ProcessEnv> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !WITHHELD.test(name)));
  // Crash reports go to the everyday profile by default, whatever the user data folder is.
  env.BREAKPAD_DUMP_LOCATION = join(sessionDir, 'crashes');
  if (process.platform !== 'linux') return env;

  const home = join(sessionDir, 'home');
  const realDataHome = env.XDG_DATA_HOME || join(homedir(), '.local', 'share');
  await copyTrustedCertificates([join(homedir(), '.pki'), join(realDataHome, 'pki')], join(home, '.pki'));
  return {
    ...env,
    HOME: home,
    XDG_CONFIG_HOME: join(home, '.config'),
    CHROME_CONFIG_HOME: join(home, '.config'),
    // Font and shader caches are slow to build, so sessions share them.
    XDG_CACHE_HOME: join(dataDir, 'cache'),
    // These are only read: the person's fonts, and the key to their display.
    XDG_DATA_HOME: realDataHome,
    XAUTHORITY: env.XAUTHORITY || join(homedir(), '.Xauthority'),
  };
}

/** A company's or mkcert's authority stays trusted. Private keys are in another file, which stays behind. */
async function copyTrustedCertificates(sources: string[], destination: string): Promise<void> {
  await mkdir(join(destination, 'nssdb'), { recursive: true, mode: 0o700 });
  // Chromium prefers the first source, so that one is copied last.
  for (const source of sources.toReversed()) {
    await copyFile(join(source, 'nssdb', 'cert9.db'), join(destination, 'nssdb', 'cert9.db')).catch(
      (error: unknown) => {
        if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES')) throw error;
      },
    );
  }
}
