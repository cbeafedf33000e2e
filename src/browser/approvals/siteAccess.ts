import { canonicalHost } from '../../policy/addresses';
import { domainsOf, sensitivityOf } from '../../policy/sensitiveSites';
import type { SiteLevel } from '../../protocol/approvals';
import { TillerError } from '../../protocol/errors';
import { grantedSites, readGrant, type SiteGrant } from '../../store/siteGrants';
import type { Session } from '../session';

/** A `closed` site may not even be read. `refusal` says why a site is no more open, and what to do about it. */
export type Allowance = { level: 'act' | 'full' } | { level: 'closed' | 'read'; refusal: string };

/** The canonical host of a web address, or of the page that made a `blob:`. */
export function hostOf(url: string): string | undefined {
  const parsed = URL.parse(url.replace(/^(?:blob|filesystem):/, ''));
  return parsed && /^(?:http|ws)s?:$/.test(parsed.protocol) ? canonicalHost(parsed.hostname) : undefined;
}

export function hostOfCookie(domain: string): string | undefined {
  return canonicalHost(domain.replace(/^\./, ''));
}

export function grantCommand(site: string, level: SiteLevel): string {
  // A page chooses its host's name, and a person may paste this into a shell.
  return `tiller sites grant ${/^[\w.:][\w.:-]*$/.test(site) ? site : 'SITE'} ${level}`;
}

/** What agents may do on each site in one session, as the grants stood when it was first asked. */
export class SiteAccess {
  readonly #session: Session;
  readonly #known = new Map<string, Allowance>();
  #granted: ReadonlySet<string> | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Without a host, as on a blank page, there is no login to misuse. */
  to(host: string | undefined): Allowance {
    if (host === undefined) return { level: 'full' };
    const access = this.#known.get(host) ?? this.#decide(host);
    this.#known.set(host, access);
    return access;
  }

  isClosed(host: string | undefined): boolean {
    // The name is judged first, so that most hosts cost no look at the disk.
    const isSensitive = this.#session.isSignedIn && host !== undefined && sensitivityOf(host) !== undefined;
    return isSensitive && this.to(host).level === 'closed';
  }

  requireOpen(...hosts: (string | undefined)[]): void {
    this.requireAct(...hosts.filter((host) => this.isClosed(host)));
  }

  requireAct(...hosts: (string | undefined)[]): void {
    for (const host of hosts) {
      const access = this.to(host);
      if ('refusal' in access) throw new TillerError('blocked_by_policy', access.refusal);
    }
  }

  #decide(host: string): Allowance {
    const grant = this.#nearestGrant(host);
    const sensitivity = this.#session.isSignedIn ? sensitivityOf(host) : undefined;
    const isOwn = grant && sensitivity && grant.site.length >= sensitivity.domain.length;
    if (sensitivity && !(isOwn && grant.level)) {
      const { kind, domain } = sensitivity;
      const cause = `${host} looks like ${kind === 'identity' ? 'an' : 'a'} ${kind} site, so it is closed to agents in a signed-in session.`;
      const command = grantCommand(isOwn ? grant.site : domain, 'act');
      return {
        level: 'closed',
        refusal: `${cause} Hand off with browser_challenge, or ask the user to run: ${command}`,
      };
    }
    if (grant && (grant.level === 'read' || !grant.level)) {
      const cause = grant.level ? `${grant.site} is granted read` : `The grant for ${grant.site} ${grant.fault}`;
      const remedy = `The user can change that with: ${grantCommand(grant.site, 'act')}`;
      return { level: 'read', refusal: `${cause}, so agents only look and navigate there. ${remedy}` };
    }
    return { level: grant?.level === 'full' || !this.#session.isSignedIn ? 'full' : 'act' };
  }

  #nearestGrant(host: string): SiteGrant | undefined {
    const { dataDir } = this.#session.options;
    const granted = (this.#granted ??= new Set(grantedSites(dataDir)));
    const site = granted.size > 0 ? domainsOf(host).find((domain) => granted.has(domain)) : undefined;
    return site === undefined ? undefined : readGrant(dataDir, site);
  }
}
