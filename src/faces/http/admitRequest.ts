import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { isLoopbackHost, withoutBrackets } from '../../policy/exposure';
import { BRIDGE_PATH } from '../../protocol/bridge';
import { TillerError } from '../../protocol/errors';

/**
 * Keeps web pages out: a foreign Host is a name rebound to this machine, and a foreign Origin is another site's script.
 * The port in Host is not compared, since a forwarded port has another number. Returns the request's address.
 */
export function admitRequest(
  request: IncomingMessage,
  listenHost: string,
  publicUrl?: URL,
  names: readonly string[] = [],
): URL {
  const { host = '', origin } = request.headers;
  const base = /^[\w.:[\]-]+$/.test(host) ? URL.parse(`http://${host}`) : null;
  const isOwn = base !== null && (isOwnHost(base.hostname, listenHost) || names.includes(base.hostname));
  if (!base || !(isOwn || base.hostname === publicUrl?.hostname)) {
    throw new TillerError('forbidden', 'The Host header does not name this server. Use the address that it printed.');
  }
  // That route checks which extension it is.
  const isBridge = request.url === BRIDGE_PATH && origin?.startsWith('chrome-extension://');
  // A tunnel may pass its own Host on, or put this machine's in its place.
  if (origin !== undefined && !isBridge && origin !== publicUrl?.origin && !(isOwn && origin === base.origin)) {
    throw new TillerError('forbidden', 'Pages of another origin may not call Tiller. Call it from a program instead.');
  }
  const url = request.url?.startsWith('/') ? URL.parse(base.origin + request.url) : null;
  if (!url) throw new TillerError('invalid_input', 'The request must name a path on this server, such as /health.');
  return url;
}

function isOwnHost(name: string, listenHost: string): boolean {
  if (isLoopbackHost(name)) return true;
  if (isLoopbackHost(listenHost)) return false;
  const ownNames = [listenHost, hostname(), `${hostname()}.local`].map((own) => own.toLowerCase());
  return isIP(withoutBrackets(name)) !== 0 || ownNames.includes(name);
}
