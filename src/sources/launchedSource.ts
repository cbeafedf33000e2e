import { mkdir, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, TillerError } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import type { Options } from '../protocol/options';
import { openProfile } from '../store/profiles';
import { abandonedSessionFolders, createSessionFolder, removeFolder } from '../store/sessionFolder';
import { storageFailure } from '../store/storageFailure';
import { removeSingletonSocket, takeOver, writePreferences } from './browserDir';
import { browserEnvironment } from './browserEnvironment';
import { BrowserProcess } from './browserProcess';
import { checkChromiumArgs, chromiumArgs, THROWAWAY_ARGS } from './chromiumArgs';
import { CleanUps } from './cleanUps';
import { findBrowser } from './findBrowser';
import { keepFocus } from './focus/keepFocus';
import type { BrowserRequest, Capability, Source, SourcedBrowser } from './source';

const SAVE_TIMEOUT_MS = 10_000;
const ENOUGH_SHARED_MEMORY = 1024 ** 3;

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** Chromium has no sandbox as root, so root has to be asked for. */
export function checkRoot({ allowRoot }: Pick<Options, 'allowRoot'>): void {
  if (allowRoot || !isRoot()) return;
  throw new TillerError(
    'invalid_config',
    "Tiller is running as root, where Chromium's sandbox cannot work. Run it as an ordinary user, " +
      'or set allowRoot (--allow-root, TILLER_ALLOW_ROOT=true, or tiller.allowRoot in the editor) to go without the sandbox.',
  );
}

/** Starts a Chromium of its own for each session. */
export class LaunchedSource implements Source {
  readonly name = 'launched';
  readonly #options: Options;
  readonly #log: Logger;
  #sweep: Promise<void> | undefined;

  constructor(options: Options, log: Logger) {
    this.#options = options;
    this.#log = log;
  }

  async check(): Promise<void> {
    await this.#usableBrowser();
  }

  async open(request: BrowserRequest): Promise<SourcedBrowser> {
    const executable = await this.#usableBrowser();
    return new CleanUps(this.#log).around((cleanUps) => this.#launch(executable, request, cleanUps));
  }

  async #usableBrowser(): Promise<string> {
    checkRoot(this.#options);
    checkChromiumArgs(this.#options.chromiumArgs);
    return findBrowser(this.#options.executablePath);
  }

  async #launch(
    executable: string,
    request: BrowserRequest,
    cleanUps: CleanUps,
  ): Promise<Omit<SourcedBrowser, 'close'>> {
    const { dataDir, pageTools } = this.#options;
    const { sessionId, headed, isThrowaway, proxyServer } = request;
    const extraArgs = [
      ...(pageTools ? ['--enable-features=WebMCP'] : []),
      ...(isThrowaway ? THROWAWAY_ARGS : []),
      ...this.#options.chromiumArgs,
    ];

    const profile = request.profile === undefined ? undefined : await openProfile(dataDir, request.profile, sessionId);
    if (profile) cleanUps.add(() => profile.release());
    const folder = await createSessionFolder(dataDir, sessionId);
    cleanUps.add(() => folder.remove());

    const browserDir = profile?.browserDir ?? join(folder.path, 'browser');
    const filesDir = join(folder.path, 'files');
    if (profile) await takeOver(browserDir);
    const [env, lacksSharedMemory] = await Promise.all([
      browserEnvironment(folder.path, dataDir),
      isSharedMemorySmall(),
      mkdir(filesDir, { mode: 0o700 }),
      writePreferences(browserDir, filesDir),
    ]).catch((error: unknown) => {
      throw storageFailure(dataDir, error);
    });

    const sandbox = !isRoot();
    const keepsLogins = profile !== undefined;
    const args = chromiumArgs({ browserDir, proxyServer, headed, sandbox, keepsLogins, lacksSharedMemory, extraArgs });
    const browser = new BrowserProcess(executable, args, env, this.#log);
    cleanUps.add(() => removeSingletonSocket(browserDir));
    cleanUps.add(() => browser.end(keepsLogins ? SAVE_TIMEOUT_MS : 0));

    const sweep = (this.#sweep ??= this.#clearAbandonedFolders());
    cleanUps.addLast(() => sweep);

    request.meanwhile?.();
    const product = await browser.ready();
    if (headed) await keepFocus(browser.connection, browserDir, this.#log);
    const capabilities = new Set<Capability>(['proxy', 'uploads', 'downloads', 'storage']);
    if (headed) capabilities.add('window');
    if (keepsLogins) capabilities.add('logins');
    if (sandbox) capabilities.add('sandbox');
    return { connection: browser.connection, capabilities, product, filesDir };
  }

  async #clearAbandonedFolders(): Promise<void> {
    try {
      for (const path of await abandonedSessionFolders(this.#options.dataDir)) {
        await removeSingletonSocket(join(path, 'browser'));
        await removeFolder(path);
      }
    } catch (error) {
      this.#log.warn('Old session folders could not be deleted', { error: messageOf(error) });
    }
  }
}

/** Containers get 64 MiB by default, and a large page crashes when that runs out. */
async function isSharedMemorySmall(): Promise<boolean> {
  if (process.platform !== 'linux') return false;
  const space = await statfs('/dev/shm').catch(() => undefined);
  return space === undefined || space.bavail * space.bsize < ENOUGH_SHARED_MEMORY;
}
