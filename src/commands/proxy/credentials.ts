import { mergeHeaders } from '../../browser/inspect/requestEntry';
import type { Session } from '../../browser/session';
import { requireStorage } from '../../browser/storage/withinReach';
import type { Turn } from '../../browser/turn';
import { ignoreCdpError } from '../../cdp/cdpSession';
import { isListed, parseHostEntry } from '../../policy/hostList';
import { endpointOf } from '../../policy/urls';
import { SEEDED_COOKIE, SEEDED_HEADER } from '../../protocol/proxy';

type Pair = [name: string, value: string];

const MAX_REMEMBERED = 5000;

/** By host and name, the value of each cookie that the client is known to have. */
const clientsCookies = new WeakMap<Session, Map<string, string>>();

function seedsFor(url: URL, entries: readonly string[], form: RegExp): Pair[] {
  const endpoint = endpointOf(url);
  return entries.flatMap((entry): Pair[] => {
    const [, host = '', name = '', value = ''] = form.exec(entry) ?? [];
    return endpoint && isListed([parseHostEntry(host)], endpoint) ? [[name, value]] : [];
  });
}

/** Returns whether this is news. */
export function noteClientsCookie(session: Session, { hostname }: URL, [name, value]: Pair): boolean {
  const known = clientsCookies.get(session) ?? new Map<string, string>();
  const key = `${hostname} ${name}`;
  const isNews = known.get(key) !== value;
  if (known.size >= MAX_REMEMBERED) known.clear();
  clientsCookies.set(session, known.set(key, value));
  return isNews;
}

/** The configured headers go with all of the tab's requests to this origin, and with none to another. */
export async function seedHeaders({ tab, options }: Turn, url: URL): Promise<void> {
  const seeds = seedsFor(url, options.proxyHeaders, SEEDED_HEADER);
  const { settings } = tab.emulation;
  const present = settings.access?.get(url.origin);
  if (seeds.every(([name]) => present?.headers?.[name] !== undefined)) return;
  const headers = mergeHeaders(Object.fromEntries(seeds), present?.headers ?? {});
  await tab.emulation.change({
    ...settings,
    access: new Map(settings.access).set(url.origin, { ...present, headers }),
  });
}

/**
 * Puts the configured cookies and the client's in the session. One that the client only repeats is left out, since
 * the page may have changed it.
 */
export async function seedCookies(turn: Turn, url: URL, clients: Pair[]): Promise<void> {
  const { session } = turn.tab;
  const news = clients.filter((cookie) => noteClientsCookie(session, url, cookie));
  const seeds = seedsFor(url, turn.options.proxyCookies, SEEDED_COOKIE);
  if (news.length + seeds.length === 0) return;
  requireStorage(session);
  turn.guard?.access.requireAct(url.hostname);
  const { cookies } = await turn.send('Network.getCookies', { urls: [url.href] });
  const presentAs = (wanted: string): (typeof cookies)[number] | undefined =>
    cookies.find(({ name }) => name === wanted);
  for (const [name, value] of [...seeds.filter(([name]) => !presentAs(name)), ...news]) {
    const { domain, path = '/', httpOnly, secure, sameSite, value: present } = presentAs(name) ?? {};
    const cookie = {
      name,
      value,
      url: url.href,
      path,
      httpOnly,
      secure,
      sameSite,
      domain: domain?.startsWith('.') ? domain : undefined,
    };
    // The browser refuses one that no site could have set.
    if (value !== present) await turn.send('Network.setCookie', cookie).catch(ignoreCdpError);
  }
}
