import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { messageOf, TillerError } from '../../protocol/errors';
import { ignoreMissing } from '../../store/plainFiles';

const PORT_FILE = 'DevToolsActivePort';
const ANSWER_LIMIT_MS = 3000;

export const HOW_TO_OPEN =
  'In Chrome 144 or later, turn on chrome://inspect/#remote-debugging. Or start a browser with ' +
  '--remote-debugging-port=9222 and a --user-data-dir of its own.';

export interface Endpoint {
  /** The browser's WebSocket. */
  address: string;
  /** Its user data folder, or else its host and port. */
  place: string;
}

/** The user data folders of Chrome, Chromium, Edge and Brave. */
export function usualFolders(platform: NodeJS.Platform, env: NodeJS.ProcessEnv): string[] {
  const under = (base: string, names: string[], last = ''): string[] => names.map((name) => join(base, name, last));
  const chrome = ['Google/Chrome', 'Google/Chrome Beta'];
  const brave = 'BraveSoftware/Brave-Browser';
  if (platform === 'win32') {
    return under(env.LOCALAPPDATA || homedir(), [...chrome, 'Chromium', 'Microsoft/Edge', brave], 'User Data');
  }
  if (platform === 'darwin') {
    return under(join(homedir(), 'Library/Application Support'), [...chrome, 'Chromium', 'Microsoft Edge', brave]);
  }
  const names = ['google-chrome', 'google-chrome-beta', 'chromium', 'microsoft-edge', brave];
  const snap = join(homedir(), 'snap/chromium/common/chromium');
  return [...under(env.XDG_CONFIG_HOME || join(homedir(), '.config'), names), snap];
}

/** What the `attach` option may mean, the likeliest first. No port is ever guessed. */
export async function findEndpoints(attach: string): Promise<Endpoint[]> {
  if (/^auto$/i.test(attach)) {
    const found = await Promise.all(
      usualFolders(process.platform, process.env).map((dir) => inFile(join(dir, PORT_FILE))),
    );
    return found.flatMap((endpoint) => endpoint ?? []);
  }
  const typed = attach.replace(/^:?(\d+)$/, '127.0.0.1:$1').replace(/^(?=[\w.-]+:\d+\/?$|\[)/, 'http://');
  const url = /^(http|ws)s?:\/\//i.test(typed) ? URL.parse(typed) : null;
  if (url) return [{ address: url.protocol.startsWith('ws') ? url.href : await askFor(url), place: url.host }];

  const path = attach.replace(/^~(?=$|[\\/])/, () => homedir());
  const isFolder = (await stat(path).catch(ignoreMissing))?.isDirectory();
  const endpoint = await inFile(isFolder ? join(path, PORT_FILE) : path);
  if (endpoint) return [endpoint];
  const forms = `auto, a port, an http or ws address, or the path of a ${PORT_FILE} file`;
  throw new TillerError(
    'attach_failed',
    `${JSON.stringify(attach)} leads to no browser. Give ${forms}. ${HOW_TO_OPEN}`,
  );
}

async function inFile(file: string): Promise<Endpoint | undefined> {
  const text = (await readFile(file, 'utf8').catch(ignoreMissing)) ?? '';
  const [, port, path] = /^\s*(\d{1,5})\s+(\/\S+)\s*$/.exec(text) ?? [];
  return port && path ? { address: `ws://127.0.0.1:${port}${path}`, place: dirname(file) } : undefined;
}

async function askFor(url: URL): Promise<string> {
  const response = await fetch(new URL('/json/version', url), { signal: AbortSignal.timeout(ANSWER_LIMIT_MS) }).catch(
    (error: unknown) => {
      const reason = messageOf(error instanceof Error ? (error.cause ?? error) : error);
      throw new TillerError('attach_failed', `No browser answers at ${url.host}: ${reason}. ${HOW_TO_OPEN}`);
    },
  );
  const body: unknown = await response.json().catch(() => undefined);
  const told = z.object({ webSocketDebuggerUrl: z.url() }).safeParse(body).data?.webSocketDebuggerUrl;
  // The switch in chrome://inspect serves no such page. Behind a forwarded port, the host that is told is wrong.
  return `${url.origin.replace('http', 'ws')}${told ? new URL(told).pathname : '/devtools/browser'}`;
}
