import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError } from '../../cdp/cdpSession';
import type { StateCookie } from '../../store/storageState';
import { hostOfCookie } from '../approvals/siteAccess';
import type { Turn } from '../turn';
import { cookieReach, isSentTo } from './withinReach';

/** The cookies within the session's rules, or those that some page of a host would be sent. */
export async function readCookies(turn: Turn, host?: string): Promise<StateCookie[]> {
  const { cookies } = await turn.tab.session.root.send('Storage.getCookies', {});
  const isInReach = cookieReach(turn.tab);
  return cookies
    .filter(({ domain }) => (host === undefined ? isInReach(domain) : isSentTo(host, domain)))
    .filter(({ domain }) => !turn.guard?.access.isClosed(hostOfCookie(domain)))
    .map(toStateCookie)
    .sort((a, b) => a.domain.localeCompare(b.domain) || a.name.localeCompare(b.name));
}

/** A cookie that may leave `sameSite` to the browser. */
export type NewCookie = Omit<StateCookie, 'sameSite'> & Partial<Pick<StateCookie, 'sameSite'>>;

/** Returns those that the browser or the rules refused. Each is set alone, since one bad cookie would fail a whole batch. */
export async function setCookies(turn: Turn, cookies: NewCookie[]): Promise<NewCookie[]> {
  const isInReach = cookieReach(turn.tab);
  requireAct(
    turn,
    cookies.filter(({ domain }) => isInReach(domain)),
  );
  const set = async (cookie: NewCookie): Promise<NewCookie[]> => {
    if (!isInReach(cookie.domain)) return [cookie];
    const { name, value, domain, path, httpOnly, secure, sameSite } = cookie;
    const expires = cookie.expires === -1 ? undefined : cookie.expires;
    const fields = {
      name,
      value,
      domain,
      path,
      httpOnly,
      secure,
      sameSite,
      expires,
      partitionKey: partitionOf(cookie),
    };
    const reply: { success?: boolean } | undefined = await turn.send('Network.setCookie', fields).catch(ignoreCdpError);
    return reply && reply.success !== false ? [] : [cookie];
  };
  return (await Promise.all(cookies.map(set))).flat();
}

export async function deleteCookies(turn: Turn, cookies: StateCookie[]): Promise<void> {
  requireAct(turn, cookies);
  const remove = (cookie: StateCookie): Promise<unknown> => {
    const { name, domain, path } = cookie;
    return turn.send('Network.deleteCookies', { name, domain, path, partitionKey: partitionOf(cookie) });
  };
  await Promise.all(cookies.map(remove));
}

function requireAct({ guard }: Turn, cookies: NewCookie[]): void {
  for (const { domain } of cookies) guard?.access.requireAct(hostOfCookie(domain));
}

function toStateCookie(cookie: Protocol.Network.Cookie): StateCookie {
  const { name, value, domain, path, expires, httpOnly, secure, sameSite = 'Lax', partitionKey } = cookie;
  const partition = partitionKey && {
    partitionKey: partitionKey.topLevelSite,
    _crHasCrossSiteAncestor: partitionKey.hasCrossSiteAncestor,
  };
  return { name, value, domain, path, expires, httpOnly, secure, sameSite, ...partition };
}

function partitionOf(cookie: NewCookie): Protocol.Network.CookiePartitionKey | undefined {
  const { partitionKey: topLevelSite, _crHasCrossSiteAncestor: hasCrossSiteAncestor = true } = cookie;
  return topLevelSite ? { topLevelSite, hasCrossSiteAncestor } : undefined;
}
