import type { IncomingMessage } from 'node:http';
import { isIPv4 } from 'node:net';
import { tailnetTokenName } from '../../access/grant';
import type { Neighbourhood } from '../../faces/http/router';
import { TillerError } from '../../protocol/errors';
import type { Options } from '../../protocol/options';
import { loginAt, publish, readTailnet } from './tailscale';

const LOGIN_LIFETIME_MS = 10_000;

export interface TailnetPlace extends Neighbourhood {
  /** Take the place of the options of these names. */
  options: Pick<Options, 'host' | 'publicUrl'>;
  /** Call it once the port is open. It returns how to undo it. */
  publish(origin: string): Promise<() => void>;
}

/** Where to listen, so that only the tailnet reaches the port. */
export async function onTailnet({ tailscalePublish: way, tailscaleUsers, publicUrl }: Options): Promise<TailnetPlace> {
  if (way === 'funnel' && tailscaleUsers.length > 0) {
    const cause = 'A funnel is open to the whole internet, so every caller needs a token.';
    throw new TillerError('invalid_config', `${cause} Remove tailscaleUsers, or publish with serve.`);
  }
  const { DNSName: name, TailscaleIPs: addresses } = (await readTailnet()).self;
  const address = addresses?.find((each) => isIPv4(each)) ?? addresses?.[0];
  if (address === undefined) {
    throw new TillerError('invalid_config', 'This machine has no tailnet address. Run tailscale up.');
  }
  const loginOf = way === 'off' ? loginsByAddress() : loginInHeader;
  const vouch: Neighbourhood['vouch'] = async (request) => {
    // A page in a listed person's browser would come with their identity.
    if (tailscaleUsers.length === 0 || request.headers['sec-fetch-site'] !== undefined) return undefined;
    const login = (await loginOf(request))?.toLowerCase();
    const listed = tailscaleUsers.find((user) => user.toLowerCase() === login);
    return listed === undefined ? undefined : { tokenName: tailnetTokenName(listed), isOwner: false };
  };
  if (way !== 'off') {
    // Tailscale's own proxy forwards only to loopback.
    return {
      options: { host: '127.0.0.1', publicUrl: `https://${name}` },
      vouch,
      publish: (origin) => publish(way, origin),
    };
  }
  const names = [name, name.replace(/\..*/, '')];
  return { options: { host: address, publicUrl }, names, vouch, publish: () => Promise.resolve(() => undefined) };
}

/** `tailscale serve` sets this, and drops any that a client sent. */
function loginInHeader({ headers }: IncomingMessage): Promise<string | undefined> {
  return Promise.resolve(headers['tailscale-user-login']?.toString());
}

function loginsByAddress(): (request: IncomingMessage) => Promise<string | undefined> {
  const known = new Map<string, Promise<string | undefined>>();
  return ({ socket: { remoteAddress = '' } }) => {
    const login = known.get(remoteAddress) ?? loginAt(remoteAddress);
    if (!known.has(remoteAddress)) setTimeout(() => known.delete(remoteAddress), LOGIN_LIFETIME_MS).unref();
    known.set(remoteAddress, login);
    return login;
  };
}
