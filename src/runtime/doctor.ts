import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { checkExposure, DEFAULT_PORT, listen } from '../faces/http/listen';
import { messageOf } from '../protocol/errors';
import type { Options } from '../protocol/options';
import { systemKeychain } from '../secrets/keychain/systemKeychain';
import type { StoredVault } from '../secrets/storedVault';
import { findBrowser } from '../sources/findBrowser';
import { checkRoot, isRoot, LaunchedSource } from '../sources/launchedSource';
import { parseProfileName } from '../store/profiles';
import { createSessionFolder } from '../store/sessionFolder';
import { loadStoredTokens } from '../store/storedTokens';
import { loadOptions, type OptionLayers } from './config/loadOptions';
import { createLogger } from './logger';

export interface Finding {
  /** With a warning Tiller still works. A check is skipped only because another has failed. */
  readonly status: 'ok' | 'warning' | 'failed' | 'skipped';
  readonly detail: string;
  readonly remedy?: string;
}

export interface Check extends Finding {
  readonly name: 'Configuration' | 'Data folder' | 'Port' | 'Browser' | 'Sandbox' | 'Keychain';
}

const ok = (detail: string): Finding => ({ status: 'ok', detail });
const skipped = (detail: string): Finding => ({ status: 'skipped', detail });

/** Tiller's errors give the cause in their first sentence, and the next step after it. */
function failed(error: unknown): Finding {
  const [detail = '', ...nextSteps] = messageOf(error).split(/(?<=\.) (?=[A-Z])/);
  return { status: 'failed', detail, remedy: nextSteps.join(' ') || 'Correct that, and run the checks again.' };
}

function checkConfiguration(layers: OptionLayers): { finding: Finding; options?: Options } {
  try {
    const { options, warnings } = loadOptions(layers);
    if (options.profile !== undefined) parseProfileName(options.profile);
    if (warnings.length === 0) return { options, finding: ok('Every option is valid.') };
    return { options, finding: { status: 'warning', detail: warnings.join('\n') } };
  } catch (error) {
    return { finding: failed(error) };
  }
}

async function checkDataFolder({ dataDir }: Options): Promise<Finding> {
  try {
    const folder = await createSessionFolder(dataDir, 'doctor');
    await folder.remove();
    await loadStoredTokens(dataDir);
    return ok(`${dataDir} can be written.`);
  } catch (error) {
    return failed(error);
  }
}

function deafServer(): Server {
  return createServer().on('connection', (socket) => socket.destroy());
}

async function checkPort(options: Options): Promise<Finding> {
  const server = deafServer();
  try {
    checkExposure(options);
    const origin = await listen(server, options);
    await once(server.close(), 'close');
    const fellBack = options.port === undefined && !origin.endsWith(`:${DEFAULT_PORT}`);
    return ok(fellBack ? `Port ${DEFAULT_PORT} is taken, so Tiller will pick a free one.` : `${origin} is free.`);
  } catch (error) {
    return failed(error);
  }
}

/** Starts and ends the browser as a session would, behind a proxy that lets nothing out. Returns its version. */
async function tryLaunch(options: Options): Promise<string> {
  const silent = createLogger({ ...options, logLevel: 'silent' }, () => undefined);
  const server = deafServer();
  const proxyServer = await listen(server, { host: '127.0.0.1', port: 0 });
  try {
    const request = { sessionId: 'doctor', headed: options.headed, proxyServer };
    const browser = await new LaunchedSource(options, silent).open(request);
    await browser.close();
    return browser.product;
  } finally {
    server.close();
  }
}

/** As root the verdict needs no launch. */
function checkSandboxAsRoot(options: Options): Finding {
  try {
    checkRoot(options);
    const remedy = 'Run Tiller as an ordinary user to turn it on.';
    return { status: 'warning', detail: 'The sandbox is off, because Tiller runs as root.', remedy };
  } catch (error) {
    return failed(error);
  }
}

async function checkBrowser(options: Options, dataFolder: Finding): Promise<{ browser: Finding; sandbox: Finding }> {
  const asRoot = isRoot() ? checkSandboxAsRoot(options) : undefined;
  const sandbox = asRoot ?? skipped('It needs a browser that starts.');
  try {
    const path = await findBrowser(options.executablePath);
    if (dataFolder.status === 'failed' || sandbox.status === 'failed') {
      return { browser: skipped(`Found ${path}, but could not try it.`), sandbox };
    }
    const product = await tryLaunch(options);
    return { browser: ok(`${product} starts, from ${path}.`), sandbox: asRoot ?? ok('The sandbox is on.') };
  } catch (error) {
    if (!messageOf(error).includes("Chromium's sandbox")) return { browser: failed(error), sandbox };
    return { browser: skipped('It needs its sandbox.'), sandbox: failed(error) };
  }
}

/** Only secrets need one. */
async function checkKeychain(vault: StoredVault): Promise<Finding> {
  try {
    return ok(`Secrets are kept in ${vault.title}, which holds ${(await vault.names()).length}.`);
  } catch (error) {
    return { ...failed(error), status: 'warning' };
  }
}

/**
 * Tries what Tiller needs, for real. A fault is reported as a check, never thrown. `ownPort` stands in for
 * the port's check where the caller is itself the one that holds the port.
 */
export async function runDoctor(layers: OptionLayers, ownPort?: Finding, vault = systemKeychain()): Promise<Check[]> {
  const { finding: configuration, options } = checkConfiguration(layers);
  const notRun = skipped('It needs a valid configuration.');
  const dataFolder = options ? await checkDataFolder(options) : notRun;
  const port = options ? (ownPort ?? (await checkPort(options))) : notRun;
  const { browser, sandbox } = options ? await checkBrowser(options, dataFolder) : { browser: notRun, sandbox: notRun };
  return [
    { name: 'Configuration', ...configuration },
    { name: 'Data folder', ...dataFolder },
    { name: 'Port', ...port },
    { name: 'Browser', ...browser },
    { name: 'Sandbox', ...sandbox },
    { name: 'Keychain', ...(await checkKeychain(vault)) },
  ];
}

export function formatChecks(checks: readonly Check[]): string {
  const entries = checks.map(({ name, status, detail, remedy }) => {
    const heading = status.padEnd(9) + name.padEnd(15);
    const text = remedy ? `${detail}\n${remedy}` : detail;
    return heading + text.replaceAll('\n', `\n${' '.repeat(heading.length)}`);
  });
  return entries.join('\n');
}
