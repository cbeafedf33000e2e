import { unescape } from 'node:querystring';
import ipaddr from 'ipaddr.js';
import { canonicalHost, isAddress } from '../policy/addresses';
import { type Endpoint, endpointOf } from '../policy/urls';
import { TillerError } from '../protocol/errors';

export interface UpstreamProxy extends Endpoint {
  /** The variable that names it, for messages. */
  readonly variable: string;
  readonly usesTls: boolean;
  readonly authorization: string | undefined;
}

/** The proxy variables of one environment. Lower-case names win, as they do in curl. */
export class UpstreamSettings {
  readonly #env: NodeJS.ProcessEnv;
  readonly #exceptions: string[];

  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
    this.#exceptions = (env.no_proxy || env.NO_PROXY || '').split(/[\s,]+/).filter(Boolean);
  }

  /** Whether any traffic to this endpoint may have to go through a proxy. */
  covers(endpoint: Endpoint): boolean {
    const isAnySet = [true, false].some((isEncrypted) => this.#variableFor(isEncrypted) !== undefined);
    return isAnySet && !this.#exceptions.some((exception) => isExcepted(endpoint, exception));
  }

  proxyFor(isEncrypted: boolean): UpstreamProxy | undefined {
    const variable = this.#variableFor(isEncrypted);
    return variable === undefined ? undefined : parseProxy(variable, this.#env[variable]?.trim() ?? '');
  }

  #variableFor(isEncrypted: boolean): string | undefined {
    const secure = ['https_proxy', 'HTTPS_PROXY'];
    const names = isEncrypted ? secure : ['http_proxy', 'HTTP_PROXY', ...secure];
    return names.find((name) => this.#env[name]?.trim());
  }
}

function parseProxy(variable: string, value: string): UpstreamProxy {
  const text = value.includes('://') ? value : `http://${value}`;
  const url = URL.parse(text);
  const endpoint = url && endpointOf(url);
  if (!url || !endpoint) {
    // The value may hold a password, so the message leaves it out.
    throw new TillerError(
      'invalid_config',
      `${variable} is not an http or https proxy's URL. Set it as http://user:password@host:port, or unset it.`,
    );
  }
  const credentials = Buffer.from(unescape(`${url.username}:${url.password}`)).toString('base64');
  const authorization = url.username || url.password ? `Basic ${credentials}` : undefined;
  return { ...endpoint, variable, usesTls: url.protocol === 'https:', authorization };
}

function isExcepted({ host, port }: Endpoint, exception: string): boolean {
  if (exception === '*') return true;
  if (ipaddr.isValidCIDR(exception)) {
    const [network, bits] = ipaddr.parseCIDR(exception);
    const address = isAddress(host) ? ipaddr.parse(host) : undefined;
    return address?.kind() === network.kind() && address.match(network, bits);
  }
  const [, name = exception, onlyPort] = /^(\[.+\]|[^:]+):(\d+)$/.exec(exception) ?? [];
  const domain = canonicalHost(name.replace(/^\*?\./, ''));
  if (domain === undefined || (onlyPort !== undefined && Number(onlyPort) !== port)) return false;
  return host === domain || host.endsWith(`.${domain}`);
}
