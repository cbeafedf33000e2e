import { hasCode, TillerError } from '../protocol/errors';
import { canonicalHost, isAddress } from './addresses';
import { defaultPort, formatEndpoint } from './urls';

/** A canonical host. Without a port, the entry covers all of them. */
export interface HostEntry {
  host: string;
  port?: number;
}

const ENTRY = /^(?<scheme>(?:http|ws)s?:\/\/)?(?<host>\[[^\]]+\]|[^:/?#]+)(?::(?<port>\d+))?(?<path>[/?#].*)?$/;
const HOST_NAME = /^[\w-]+(\.[\w-]+)*$/;

/** A dev server prints one of these and its pages often use another. */
const THIS_MACHINE = new Set(['localhost', '127.0.0.1', '::1']);

/** Reads `host`, `host:port` or an origin such as `http://localhost:3000/`. */
export function parseHostEntry(entry: string): HostEntry {
  const refuse = (reason: string): TillerError =>
    new TillerError('invalid_config', `${JSON.stringify(entry)} is not a valid entry for allowedHosts: ${reason}`);

  const text = entry.trim().toLowerCase();
  if (text.includes('*')) throw refuse('wildcards are not supported. List each host, or set allowPrivateNetwork.');
  if (/^:?\d{1,5}$/.test(text)) throw refuse(`a port needs its host, as in localhost:${text.replace(':', '')}.`);

  const parts = ENTRY.exec(text)?.groups ?? { host: text };
  const host = canonicalHost(parts.host ?? '');
  if (host === undefined || !(isAddress(host) || HOST_NAME.test(host))) {
    throw refuse('write one host or host:port, such as localhost:3000 or [::1]:3000.');
  }

  const port = parts.port ? Number(parts.port) : parts.scheme ? defaultPort(parts.scheme) : undefined;
  if (port !== undefined && (port < 1 || port > 65_535)) throw refuse('a port is a number from 1 to 65535.');
  if (parts.path && parts.path !== '/') {
    const whole = port === undefined ? host : formatEndpoint({ host, port });
    throw refuse(`paths and address ranges are not supported. Write ${whole} to allow that server.`);
  }
  return port === undefined ? { host } : { host, port };
}

/** For entries that no person wrote, and so none can correct. */
export function validEntries(entries: readonly string[]): HostEntry[] {
  return entries.flatMap((entry) => {
    try {
      return parseHostEntry(entry);
    } catch (error) {
      if (hasCode(error, 'invalid_config')) return [];
      throw error;
    }
  });
}

/** Matches the host as the page named it. A listed address does not admit names that resolve to it (DNS rebinding). */
export function isListed(entries: readonly HostEntry[], { host, port }: HostEntry): boolean {
  return entries.some((entry) => {
    const isSameHost = entry.host === host || (THIS_MACHINE.has(entry.host) && THIS_MACHINE.has(host));
    return isSameHost && (entry.port === undefined || entry.port === port);
  });
}
