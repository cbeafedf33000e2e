import { defaultPort } from '../../policy/urls';
import { TillerError } from '../../protocol/errors';
import { STORAGE_REFUSAL } from '../../protocol/personsData';
import { hostOf, hostOfCookie, SiteAccess } from '../approvals/siteAccess';
import type { Session } from '../session';
import type { Tab } from '../tab';

// A profile may hold the logins of sites that this session's rules keep it from.

export function requireStorage({ browser }: Session): void {
  if (browser.capabilities.has('storage')) return;
  throw new TillerError('blocked_by_policy', `${STORAGE_REFUSAL} Use a launched session.`);
}

export function originsInReach(tab: Tab): string[] {
  const access = new SiteAccess(tab.session);
  const open = tab.session.usedOrigins.all.filter((origin) => !access.isClosed(hostOf(origin)));
  return open.filter((origin) => !tab.session.rules.refusalOf(new URL(origin), tab));
}

export function isSentTo(host: string, cookieDomain: string): boolean {
  return cookieDomain === host || (cookieDomain.startsWith('.') && `.${host}`.endsWith(cookieDomain));
}

/** A cookie has no port, and may be for a domain above the allowed one. So the pages that were opened count too. */
export function cookieReach(tab: Tab): (cookieDomain: string) => boolean {
  const openedHosts = [...new Set(originsInReach(tab).map((origin) => new URL(origin).hostname))];
  const access = new SiteAccess(tab.session);
  return (domain) => {
    const host = hostOfCookie(domain) ?? domain;
    if (access.isClosed(host)) return false;
    const isAllowed = !tab.session.rules.refusalOf({ host, port: defaultPort('https:') }, tab);
    return isAllowed || openedHosts.some((opened) => isSentTo(opened, domain));
  };
}
