import type { Sessions } from '../../browser/sessions';
import { findTab, wholeIdOf } from '../../browser/wholeTabIds';
import { webDriverError } from '../../protocol/webdriver';
import { recordOf } from '../../recording/sessionRecord';
import type { Call } from '../command';
import { parseInput } from '../parseInput';
import { matchCapabilities, timeoutsSchema, type Capabilities } from './capabilities';
import type { Driver, Request, Timeouts } from './driver';
import { newInputState } from './inputState';

const DEFAULT_TIMEOUTS: Timeouts = { implicit: 0, pageLoad: 300_000, script: 30_000 };
const PLATFORMS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'mac', win32: 'windows' };

const drivers = new WeakMap<Sessions, Map<string, Driver>>();

function driversOf(sessions: Sessions): Map<string, Driver> {
  const known = drivers.get(sessions) ?? new Map<string, Driver>();
  drivers.set(sessions, known);
  return known;
}

export function requireDriver({ sessions, caller }: Call, id: string): Driver {
  const driver = driversOf(sessions).get(id);
  if (driver && (caller.isOwner || driver.tokenName === caller.tokenName)) return driver;
  throw webDriverError('invalid session id', 'It has ended, was idle for too long, or never was. Make a new session.');
}

export async function newSession(call: Call, id: string, body: unknown): Promise<object> {
  const { sessions, caller, signal } = call;
  const capabilities = matchCapabilities(body);
  const { tab: wanted, ...request } = capabilities['tiller:options'];
  const joined = wanted === undefined ? undefined : findTab(sessions, caller, wanted);
  const session = joined?.session ?? (await sessions.open(caller, request));
  try {
    const tab = joined ?? (await session.defaultTab(caller));
    const forget = session.onClosing.on(() => driver.end());
    const driver: Driver = {
      session,
      tab,
      capabilities,
      ownsSession: !joined,
      tokenName: caller.tokenName,
      frame: undefined,
      promptText: undefined,
      input: newInputState(),
      uploads: new Set(),
      logCursors: new WeakMap(),
      timeouts: withChanges(DEFAULT_TIMEOUTS, capabilities.timeouts),
      end() {
        forget();
        driversOf(sessions).delete(id);
      },
    };
    await apply(driver);
    // A client that has given up would never end it.
    signal.throwIfAborted();
    driversOf(sessions).set(id, driver);
    recordOf(session).noteUnrecorded('WebDriver');
    return { sessionId: id, capabilities: granted(driver) };
  } catch (error) {
    if (!joined) await session.close();
    throw error;
  }
}

async function apply({ session, tab, capabilities, ownsSession }: Driver): Promise<void> {
  if (capabilities.acceptInsecureCerts) {
    if (!ownsSession || session.isSignedIn || session.browser.shared) {
      throw webDriverError('session not created', 'acceptInsecureCerts is only for a new session with no logins.');
    }
    await session.root.send('Security.setIgnoreCertificateErrors', { ignore: true });
  }
  const args = capabilities['goog:chromeOptions']?.args.join(' ') ?? '';
  const [, width, height] = /window-size=(\d{2,4})[,x](\d{2,4})\b/.exec(args) ?? [];
  if (width && ownsSession) await tab.emulation.change({ viewport: { width: Number(width), height: Number(height) } });
}

function granted({ session, tab, capabilities, timeouts }: Driver): object {
  const { acceptInsecureCerts, pageLoadStrategy, unhandledPromptBehavior } = capabilities;
  return {
    browserName: 'chrome',
    browserVersion: session.browser.product.replace(/.*\//, ''),
    platformName: PLATFORMS[process.platform] ?? process.platform,
    acceptInsecureCerts,
    pageLoadStrategy,
    unhandledPromptBehavior,
    timeouts,
    proxy: {},
    setWindowRect: true,
    strictFileInteractability: false,
    'tiller:options': { session: session.id, tab: wholeIdOf(tab) },
  };
}

export async function deleteSession({ call, driver }: Request): Promise<void> {
  driver.end();
  await call.sessions.release(call.caller);
}

export function setTimeouts({ driver, body }: Request): void {
  driver.timeouts = withChanges(driver.timeouts, parseInput('Set Timeouts', timeoutsSchema, body));
}

function withChanges(before: Timeouts, change: Capabilities['timeouts']): Timeouts {
  const { implicit = before.implicit, pageLoad = before.pageLoad, script = before.script } = change;
  return { implicit, pageLoad, script };
}
