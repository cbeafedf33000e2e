import {
  canonicalHost,
  classifyAddress,
  isAddress,
  isLocalhostName,
  isLocalName,
  isMetadataName,
} from '../policy/addresses';
import { isLoopbackHost } from '../policy/exposure';
import { type HostEntry, isListed, parseHostEntry, validEntries } from '../policy/hostList';
import { type Endpoint, endpointOf, formatEndpoint } from '../policy/urls';
import { PERSON, type Caller } from '../protocol/caller';
import type { Unsubscribe } from '../protocol/emitter';
import { hasCode, type TillerError } from '../protocol/errors';
import type { Host } from '../protocol/host';
import type { Options } from '../protocol/options';
import type { ServerGrants } from '../protocol/serverGrants';
import { type Network, systemNetwork, toNetworkError } from './network';
import { type Asking, metadataRefusal, tillerPortRefusal, UnlistedHostError } from './refusals';
import { UpstreamSettings } from './upstreamSettings';

/** How a permitted endpoint is reached. */
export interface Route {
  /** The addresses that passed the rules. Empty when only an upstream proxy can resolve the name. */
  readonly addresses: readonly string[];
  readonly lookupFailure?: TillerError;
  readonly mayUseUpstream: boolean;
}

/** The call that wants an address opened. */
export interface Asker {
  readonly caller: Caller;
  readonly signal: AbortSignal;
  /** Throws if a yes would be of no use. */
  beforeAsking?(): Promise<void>;
}

/** Long enough for the connections of one page load to share a look-up. */
const LOOKUP_LIFETIME_MS = 10_000;

/** Decides where the browsers of one runtime may connect. */
export class EgressGate {
  readonly network: Network;
  readonly upstream: UpstreamSettings;
  readonly #grants: ServerGrants | undefined;
  readonly #allowsPrivateNetwork: boolean;
  readonly #allowedHosts: readonly HostEntry[];
  /** A tunnel leads from there to Tiller's own port. */
  readonly #publicEndpoint: Endpoint | undefined;
  readonly #portLists = new Set<() => number[]>();
  readonly #ownPorts = new Set<{ port: number }>();
  readonly #lookups = new Map<string, Promise<string[]>>();

  constructor(options: Options, host: Host, env: NodeJS.ProcessEnv = process.env, network: Network = systemNetwork) {
    this.network = network;
    this.upstream = new UpstreamSettings(env);
    this.#grants = host.serverGrants;
    this.#allowsPrivateNetwork = options.allowPrivateNetwork;
    this.#allowedHosts = options.allowedHosts.map(parseHostEntry);
    this.#publicEndpoint = options.publicUrl === undefined ? undefined : endpointOf(new URL(options.publicUrl));
    // A forwarded port answers to every name of this machine.
    if (this.#publicEndpoint && isLoopbackHost(this.#publicEndpoint.host)) this.reservePort(this.#publicEndpoint.port);
  }

  /** Puts a port of this machine out of every page's reach, whatever the policy allows. */
  reservePort(port: number): Unsubscribe {
    const reservation = { port };
    this.#ownPorts.add(reservation);
    return () => this.#ownPorts.delete(reservation);
  }

  /** Like `reservePort`, for ports that come and go. The list is read for each connection to this machine. */
  reservePortsFrom(list: () => number[]): Unsubscribe {
    this.#portLists.add(list);
    return () => this.#portLists.delete(list);
  }

  /** Refuses a navigation before it starts. It asks nobody, so it is the one for an address that a page chose. */
  async checkNavigation(url: URL): Promise<void> {
    const endpoint = endpointOf(url);
    if (!endpoint) return;
    try {
      await this.route(endpoint);
    } catch (error) {
      // A service worker or a cache may still answer for a name that does not resolve.
      if (!hasCode(error, 'network_error')) throw error;
    }
  }

  /** The same for an agent's own address, after giving the person a chance to allow a local server. */
  async admitNavigation(url: URL, asker: Asker): Promise<void> {
    try {
      await this.checkNavigation(url);
    } catch (error) {
      if (!(error instanceof UnlistedHostError) || !error.asking || !this.#grants) throw error;
      const { endpoint, asking } = error;
      const isPersons = asker.caller.id === PERSON.id;
      const question = { server: formatEndpoint(endpoint), agent: isPersons ? undefined : asker.caller.name };
      await asker.beforeAsking?.();
      asker.signal.throwIfAborted();
      const answer = await this.#grants.ask(question);
      asker.signal.throwIfAborted();
      if (answer !== 'allowed') throw new UnlistedHostError(endpoint, 'loopback', { ...asking, answer, isPersons });
      await this.route(endpoint);
    }
  }

  /**
   * Resolves and checks an endpoint. A direct connection must use the addresses returned, never the name. One that the
   * owner configured for Tiller's own use may be private.
   */
  async route(endpoint: Endpoint, { isOwnersChoice = false } = {}): Promise<Route> {
    const isAllowed = (): boolean => isOwnersChoice || this.#allows(endpoint);
    if (isMetadataName(endpoint.host)) throw metadataRefusal(endpoint);
    if (this.#isPublicUrl(endpoint)) throw tillerPortRefusal(endpoint);
    const isCovered = this.upstream.covers(endpoint);

    let resolved: string[];
    try {
      resolved = await this.resolve(endpoint.host);
    } catch (error) {
      const lookupFailure = toNetworkError(error, formatEndpoint(endpoint));
      if (!isCovered) throw lookupFailure;
      // Behind a proxy, often only the proxy can resolve public names.
      if (isLocalName(endpoint.host) && !isAllowed()) throw new UnlistedHostError(endpoint, 'private');
      return { addresses: [], lookupFailure, mayUseUpstream: true };
    }

    // One bad answer refuses the name, because an upstream proxy could pick any of them.
    const kinds = resolved.map(classifyAddress);
    if (kinds.includes('metadata')) throw metadataRefusal(endpoint);
    if (this.#isTillerPort(resolved, endpoint.port)) throw tillerPortRefusal(endpoint);
    const closedKind = kinds.find((kind) => kind !== 'public');
    if (closedKind && !isAllowed()) {
      throw new UnlistedHostError(endpoint, closedKind, closedKind === 'loopback' ? this.#asking(endpoint) : undefined);
    }
    return { addresses: resolved, mayUseUpstream: isCovered && !kinds.includes('loopback') };
  }

  /** The addresses of a canonical host, unchecked. */
  resolve(host: string): Promise<string[]> {
    if (isAddress(host)) return Promise.resolve([host]);
    if (isLocalhostName(host)) return Promise.resolve(['127.0.0.1', '::1']);

    const known = this.#lookups.get(host);
    if (known) return known;
    const lookup = this.network.resolve(host);
    const forget = (): boolean => this.#lookups.delete(host);
    this.#lookups.set(host, lookup);
    lookup.then(() => setTimeout(forget, LOOKUP_LIFETIME_MS).unref(), forget);
    return lookup;
  }

  #allows(endpoint: Endpoint): boolean {
    if (this.#allowsPrivateNetwork || isListed(this.#allowedHosts, endpoint)) return true;
    return isListed(validEntries(this.#grants?.hosts ?? []), endpoint);
  }

  /** Undefined if there is nowhere to ask, or if a yes could not be kept, as for port 0. */
  #asking(endpoint: Endpoint): Asking | undefined {
    const canBeKept = validEntries([formatEndpoint(endpoint)]).length > 0;
    return this.#grants && canBeKept ? { place: this.#grants.place } : undefined;
  }

  #isPublicUrl({ host, port }: Endpoint): boolean {
    if (host !== this.#publicEndpoint?.host) return false;
    // A tunnel on the usual https port mostly answers plain http too.
    return port === this.#publicEndpoint.port || (port === 80 && this.#publicEndpoint.port === 443);
  }

  #isTillerPort(addresses: readonly string[], port: number): boolean {
    if (!addresses.some((address) => this.#isThisMachine(address))) return false;
    if ([...this.#ownPorts].some((reservation) => reservation.port === port)) return true;
    return [...this.#portLists].some((list) => list().includes(port));
  }

  #isThisMachine(address: string): boolean {
    if (classifyAddress(address) === 'loopback') return true;
    return this.network.ownAddresses().map(canonicalHost).includes(canonicalHost(address));
  }
}
