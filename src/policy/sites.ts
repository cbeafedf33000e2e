import { getDomain } from 'tldts';

/** The domain that a canonical host's owner registered, such as `example.co.uk`. An address is a site of its own. */
export function siteOf(host: string): string {
  // Without the private list, all of github.io would be one site.
  return getDomain(host, { allowPrivateDomains: true, extractHostname: false }) ?? host;
}
