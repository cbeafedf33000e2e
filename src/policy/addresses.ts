import ipaddr from 'ipaddr.js';

/** `loopback` is every address that leads back to the sender, `0.0.0.0` included. */
export type AddressKind =
  'public' | 'loopback' | 'private' | 'link-local' | 'carrier-grade NAT' | 'multicast' | 'reserved' | 'metadata';

/** Where cloud machines and containers fetch their credentials. */
const METADATA_ADDRESSES = new Set([
  '169.254.169.254', // Most clouds
  '169.254.170.2', // Amazon ECS
  '169.254.170.23', // Amazon EKS
  '169.254.0.23', // Tencent
  '169.254.42.42', // Scaleway
  '100.100.100.200', // Alibaba
  '168.63.129.16', // Azure
  '192.0.0.192', // Oracle
  'fd00:ec2::254', // Amazon EC2
  'fd00:ec2::23', // Amazon EKS
  'fd20:ce::254', // Google
  'fd00:42::42', // Scaleway
  'fd00:a9fe:a9fe::1', // Akamai
  'fe80::a9fe:a9fe', // OpenStack
]);
const METADATA_NAMES = new Set(['metadata.google.internal', 'metadata.goog', 'instance-data.ec2.internal']);
const LOCAL_SUFFIXES = ['.localhost', '.local', '.localdomain', '.internal', '.lan', '.home.arpa', '.test'];

const KIND_OF_RANGE: Record<string, AddressKind> = {
  unicast: 'public',
  loopback: 'loopback',
  private: 'private',
  uniqueLocal: 'private',
  deprecatedSiteLocal: 'private',
  linkLocal: 'link-local',
  carrierGradeNat: 'carrier-grade NAT',
  multicast: 'multicast',
};

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

/** IPv6 ranges that carry an IPv4 address, with the byte at which it starts. */
const IPV4_CARRIERS = [
  { range: NAT64, offset: 12 },
  { range: ipaddr.parseCIDR('64:ff9b:1::/48'), offset: 12 },
  { range: ipaddr.parseCIDR('::/96'), offset: 12 },
  { range: ipaddr.parseCIDR('::ffff:0:0:0/96'), offset: 12 },
  { range: ipaddr.parseCIDR('2002::/16'), offset: 2 },
];

/**
 * The one spelling of a host: lower case, Punycode, no final dot, and addresses in their short form without brackets.
 * Undefined for text that is no host.
 */
export function canonicalHost(host: string): string | undefined {
  const inUrl = host.includes(':') && !host.startsWith('[') ? `[${host.replace(/%.*/, '')}]` : host;
  if (/[\s/\\?#@]|\]./.test(inUrl)) return undefined;
  // The URL parser reads decimal, octal, hexadecimal and short addresses exactly as the browser does.
  const hostname = URL.parse(`http://${inUrl}`)?.hostname;
  if (hostname === undefined) return undefined;
  if (hostname.startsWith('[')) return ipaddr.process(hostname.slice(1, -1)).toString();
  // Without its final dots, a name may turn out to be an address.
  return hostname.endsWith('.') ? canonicalHost(hostname.replace(/(?<!\.)\.+$/, '')) : hostname;
}

/** Takes a canonical host. */
export function isAddress(host: string): boolean {
  return host.includes(':') || ipaddr.IPv4.isValidFourPartDecimal(host);
}

/** Takes any spelling. What is no address at all counts as reserved. */
export function classifyAddress(spelling: string): AddressKind {
  const host = canonicalHost(spelling);
  if (host === undefined || !isAddress(host)) return 'reserved';
  if (METADATA_ADDRESSES.has(host)) return 'metadata';
  if (host === '0.0.0.0' || host === '::') return 'loopback';

  const address = ipaddr.parse(host);
  const kind = KIND_OF_RANGE[address.range()] ?? 'reserved';
  if (address.kind() === 'ipv4' || kind === 'loopback') return kind;

  const carrier = IPV4_CARRIERS.find(({ range }) => address.match(range));
  if (carrier) {
    const carried = classifyAddress(address.toByteArray().splice(carrier.offset, 4).join('.'));
    // On an IPv6-only network, every IPv4 site has a NAT64 address.
    const standsForIt = carried === 'metadata' || (carried === 'public' && carrier.range === NAT64);
    return standsForIt ? carried : 'reserved';
  }
  return kind === 'public' && !address.match(GLOBAL_IPV6) ? 'reserved' : kind;
}

export function isMetadataName(host: string): boolean {
  return METADATA_NAMES.has(host);
}

/** These names mean loopback, whatever DNS says (RFC 6761). */
export function isLocalhostName(host: string): boolean {
  return host === 'localhost' || host.endsWith('.localhost');
}

/** True for a name that the public DNS cannot hold. */
export function isLocalName(host: string): boolean {
  return !isAddress(host) && (!host.includes('.') || LOCAL_SUFFIXES.some((suffix) => host.endsWith(suffix)));
}

/** True for a web address on this machine or its network, by its spelling alone: where an app under development runs. */
export function isLocalUrl(url: string): boolean {
  const parsed = /^https?:/.test(url) ? URL.parse(url) : null;
  const host = parsed ? canonicalHost(parsed.hostname) : undefined;
  if (host === undefined) return false;
  return isLocalName(host) || ['loopback', 'private', 'carrier-grade NAT'].includes(classifyAddress(host));
}
