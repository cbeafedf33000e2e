import { TillerError } from '../protocol/errors';
import { canonicalHost, isAddress, isLocalName } from './addresses';

/** Where a connection goes. The host is canonical. */
export interface Endpoint {
  readonly host: string;
  readonly port: number;
}

/** Chromium's own limit. */
const MAX_URL_LENGTH = 2 * 1024 * 1024;
const SCHEME = /^([a-z][a-z\d+.-]*):/i;
const HOST_AND_PORT = /^[^:/?#]+:\d+(?:[/?#]|$)/;
/** Schemes that can look like a host and a port, as in `tel:123`. */
const BARE_SCHEMES = /^(?:about|blob|data|file|https?|javascript|mailto|sms|tel):/i;

/** Reads an address as a person would type it. Only http(s) URLs and `about:blank` come out. */
export function toNavigableUrl(input: string): URL {
  if (input.length > MAX_URL_LENGTH) {
    throw new TillerError('invalid_input', `The URL is longer than ${MAX_URL_LENGTH} characters. Give a shorter one.`);
  }
  const text = input.trim();
  if (text.toLowerCase() === 'about:blank') return new URL('about:blank');

  const scheme = HOST_AND_PORT.test(text) && !BARE_SCHEMES.test(text) ? undefined : SCHEME.exec(text)?.[1];
  if (scheme === undefined) return withLikelyScheme(text);
  if (/^https?$/i.test(scheme)) return parse(text, text);
  // This is a host with a mistyped port, not a scheme.
  if (/\.|^localhost$/i.test(scheme)) throw notAUrl(text);
  throw new TillerError(
    'blocked_by_policy',
    `Only http and https URLs can be opened, not ${shortened(scheme.toLowerCase())}: ones. ` +
      'To see a local file, serve its folder over HTTP.',
  );
}

/** Undefined for a URL that names no server, such as `about:blank`. */
export function endpointOf(url: URL): Endpoint | undefined {
  const host = /^(http|ws)s?:$/.test(url.protocol) ? canonicalHost(url.hostname) : undefined;
  return host === undefined ? undefined : { host, port: url.port ? Number(url.port) : defaultPort(url.protocol) };
}

export function formatEndpoint({ host, port }: Endpoint): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

export function defaultPort(scheme: string): number {
  return /^(https|wss):/.test(scheme) ? 443 : 80;
}

function withLikelyScheme(text: string): URL {
  // Paths, mail addresses and bare numbers would each parse as some unintended host.
  if (/^(?:[.\\~]|\/(?!\/)|[^/?#]*@|\d+$)/.test(text)) throw notAUrl(text);
  const secure = parse(`https://${text}`, text);
  const plain = parse(`http://${text}`, text);
  const host = canonicalHost(plain.hostname) ?? '';
  const isLocal = isAddress(host) || isLocalName(host);
  return (isLocal && plain.port !== '443') || secure.port === '80' ? plain : secure;
}

function parse(candidate: string, typed: string): URL {
  const url = URL.parse(candidate);
  if (!url || !/^(?:\[.+\]|[\w-]+(?:\.[\w-]+)*\.?)$/.test(url.hostname)) throw notAUrl(typed);
  return url;
}

function notAUrl(text: string): TillerError {
  return new TillerError(
    'invalid_input',
    `${JSON.stringify(shortened(text))} is not a URL. Give one such as https://example.com or localhost:5173.`,
  );
}

function shortened(text: string): string {
  return text.length > 80 ? `${text.slice(0, 80)}…` : text;
}
