import { TillerError, type ErrorCode } from '../protocol/errors';
import { canonicalHost, isAddress } from './addresses';
import type { HostEntry } from './hostList';
import { endpointOf, type Endpoint } from './urls';

export const MAX_LISTED_DOMAINS = 10_000;
const EVERY_HOST = '*';
const ENTRY = /^(?:(?:http|ws)s?:\/\/)?(?:\*?\.)?(?<host>\[[^\]]+\]|[^:/?#]+)(?::(?<port>\d+))?(?<path>[/?#].*)?$/;
const HOST_NAME = /^[\w-]+(\.[\w-]+)*$/;

export interface WrittenLists {
  readonly allow?: readonly string[] | undefined;
  readonly deny?: readonly string[] | undefined;
}

/** One layer of rules. A request has to pass every layer, so a further one can only narrow. */
export interface DomainRules {
  /** Ends a sentence such as "example.com is denied by …". */
  readonly whose: string;
  /** Empty sets no limit. */
  readonly allow: readonly HostEntry[];
  readonly deny: readonly HostEntry[];
}

/** Reads `example.com`, `*.example.com`, `https://example.com/`, `localhost:3000`, an address, or `*`. */
export function parseDomain(entry: string, code: ErrorCode = 'invalid_config'): HostEntry {
  const refuse = (reason: string): TillerError =>
    new TillerError(code, `${JSON.stringify(entry.slice(0, 100))} is not a domain: ${reason}`);
  const text = entry.trim().toLowerCase();
  if (text === EVERY_HOST) return { host: EVERY_HOST };
  if (text.slice(1).replace('//*.', '').includes('*')) throw refuse('"*" may stand only for all subdomains.');
  const parts = ENTRY.exec(text)?.groups ?? { host: text };
  // The URL parser would take a bare number for an address.
  const host = /^\d{1,5}$/.test(text) ? undefined : canonicalHost(parts.host ?? '');
  if (host === undefined || !(isAddress(host) || HOST_NAME.test(host))) {
    throw refuse('write one name for each entry, such as example.com or localhost:3000.');
  }
  if (parts.path && parts.path !== '/') throw refuse(`rules cover whole hosts, not paths or ranges. Write ${host}.`);
  if (parts.port === undefined) return { host };
  const port = Number(parts.port);
  if (port < 1 || port > 65_535) throw refuse('a port is a number from 1 to 65535.');
  return { host, port };
}

/** One layer, or none if the lists set no limit. */
export function rulesOf(whose: string, { allow = [], deny = [] }: WrittenLists, code?: ErrorCode): DomainRules[] {
  const parse = (entry: string): HostEntry => parseDomain(entry, code);
  return allow.length + deny.length === 0 ? [] : [{ whose, allow: allow.map(parse), deny: deny.map(parse) }];
}

export function refusalOf(layers: readonly DomainRules[], where: Endpoint | URL): TillerError | undefined {
  const endpoint = where instanceof URL ? endpointOf(where) : where;
  if (!endpoint) return undefined;
  const isCovered = (entry: HostEntry): boolean => covers(entry, endpoint);
  for (const { whose, allow, deny } of layers) {
    const isDenied = deny.some(isCovered);
    if (!isDenied && (allow.length === 0 || allow.some(isCovered))) continue;
    const cause = `${endpoint.host} is ${isDenied ? 'denied' : 'not allowed'} by ${whose}.`;
    return new TillerError('blocked_by_policy', `${cause} Use another site, or ask the person.`);
  }
  return undefined;
}

function covers(entry: HostEntry, { host, port }: Endpoint): boolean {
  if (entry.port !== undefined && entry.port !== port) return false;
  return entry.host === EVERY_HOST || entry.host === host || host.endsWith(`.${entry.host}`);
}
