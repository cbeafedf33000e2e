import * as z from 'zod';
import { deleteCookies, readCookies, setCookies } from '../../browser/storage/cookies';
import type { WebStorage } from '../../browser/storage/webStorage';
import { cookieReach, originsInReach } from '../../browser/storage/withinReach';
import type { Turn } from '../../browser/turn';
import { REDACTED } from '../../policy/redaction/spans';
import type { StorageArea, StorageChange, StorageItem } from '../../protocol/errandApi';
import { TillerError } from '../../protocol/errors';
import { expiresSchema, type StateCookie } from '../../store/storageState';
import { addressedUrl } from '../addressedUrl';
import type { Reply } from '../command';
import { counted } from '../replies/counted';
import { pagedReply } from '../replies/pageReply';

export const KINDS = ['cookies', 'local', 'session'] as const;
type Kind = (typeof KINDS)[number];

export const cookieAttributes = z.strictObject({
  domain: z.string().trim().min(1).optional(),
  path: z.string().startsWith('/').optional(),
  expires: expiresSchema.optional(),
  httpOnly: z.boolean().optional(),
  secure: z.boolean().optional(),
  sameSite: z.enum(['Strict', 'Lax', 'None']).optional(),
});

export interface EntryRequest {
  kind?: Kind | undefined;
  name?: string | undefined;
  value?: string | undefined;
  /** A site, or `*` for every site of the session. */
  url?: string | undefined;
  cookie?: z.output<typeof cookieAttributes> | undefined;
  maxChars?: number | undefined;
}

/** What a request names, as it is now. A kind that was not asked for is undefined. */
interface Found {
  scope: string;
  cookies: StateCookie[] | undefined;
  stores: { area: StorageArea; origin: string; items: StorageItem[] }[];
}

/** Any value may be a login, so a caller that may not export them sees none. */
export async function getEntries(
  turn: Turn,
  storage: WebStorage,
  request: EntryRequest,
  mayExport: boolean,
): Promise<Reply> {
  const found = await find(turn, storage, request);
  const { scope, cookies, stores } = mayExport ? found : withoutValues(found);
  const section = (heading: string, lines: string[]): string[] => (lines.length > 0 ? [`# ${heading}`, ...lines] : []);
  const lines = [
    ...section('Cookies', cookies?.map(cookieLine) ?? []),
    ...stores.flatMap(({ area, origin, items }) =>
      section(`${area === 'local' ? 'Local' : 'Session'} storage of ${origin}`, items.map(itemLine)),
    ),
  ];
  const remarks = [`Found ${describe(found)} for ${scope}.${mayExport ? '' : ' Their values need the storage scope.'}`];
  const framing = { maxChars: request.maxChars, remarks, isSamePlace: true, data: { cookies, storage: stores } };
  return pagedReply(turn.tab, lines.join('\n'), framing);
}

function withoutValues({ scope, cookies, stores }: Found): Found {
  const masked = <Entry extends { value: string }>(entry: Entry): Entry => ({
    ...entry,
    value: entry.value && REDACTED,
  });
  return {
    scope,
    cookies: cookies?.map(masked),
    stores: stores.map((store) => ({ ...store, items: store.items.map(masked) })),
  };
}

/** Removes what `getEntries` would list. */
export async function removeEntries(turn: Turn, storage: WebStorage, request: EntryRequest): Promise<Reply> {
  const found = await find(turn, storage, request);
  const change: StorageChange = request.name === undefined ? { clear: true } : { remove: [request.name] };
  for (const area of ['local', 'session'] as const) {
    const holding = found.stores.filter((store) => store.area === area && store.items.length > 0);
    await storage.change(area, new Map(holding.map(({ origin }) => [origin, change])));
  }
  await deleteCookies(turn, found.cookies ?? []);
  const removed = (found.cookies?.length ?? 0) + itemCount(found);
  return { text: `Removed ${describe(found)} for ${found.scope}.`, data: { removed } };
}

export async function setEntry(turn: Turn, storage: WebStorage, request: EntryRequest): Promise<Reply> {
  const { kind, name, value, url, cookie } = request;
  if (kind === undefined || name === undefined || value === undefined) {
    throw new TillerError('invalid_input', 'set needs kind, name and value.');
  }
  if (kind !== 'cookies') {
    if (cookie) throw new TillerError('invalid_input', 'cookie goes only with kind cookies.');
    const { origin } = addressedUrl(turn.tab, url, 'url');
    await storage.change(kind, new Map([[origin, { set: [{ name, value }] }]]));
    return { text: `Set it in the ${kind} storage of ${origin}.` };
  }
  const domain = cookie?.domain ?? addressedUrl(turn.tab, url, 'url').hostname;
  if (cookie?.domain && !cookieReach(turn.tab)(domain)) {
    throw new TillerError('blocked_by_policy', `The rules keep this session from ${domain}. Use another site.`);
  }
  const needsSecure = cookie?.sameSite === 'None' || /^__(Secure|Host)-/.test(name);
  const { path = '/', expires = -1, httpOnly = false, secure = needsSecure, sameSite } = cookie ?? {};
  if (expires !== -1 && expires * 1000 <= Date.now()) {
    throw new TillerError('invalid_input', 'cookie.expires is in the past. Give seconds since 1970, or use delete.');
  }
  const refused = await setCookies(turn, [{ name, value, domain, path, expires, httpOnly, secure, sameSite }]);
  if (refused.length === 0) return { text: `Set the cookie for ${domain}.` };
  const rules =
    'Name and value take no ";" or line break, and 4096 bytes in all; SameSite None and __Host- need secure.';
  throw new TillerError('invalid_input', `The browser refused the cookie. ${rules}`);
}

async function find(turn: Turn, storage: WebStorage, { kind, name, url }: EntryRequest): Promise<Found> {
  const site = url === '*' ? undefined : addressedUrl(turn.tab, url, 'url ("*" is every site)');
  const origins = site ? [site.origin] : originsInReach(turn.tab);
  const isWanted = (candidate: Kind): boolean => kind === undefined || kind === candidate;
  const isNamed = (entry: { name: string }): boolean => name === undefined || entry.name === name;
  const read = async (area: StorageArea, from: string[]): Promise<Found['stores']> => {
    const all = isWanted(area) ? await storage.read(area, from) : [];
    return all.map((items, index) => ({ area, origin: from[index] ?? '', items: items.filter(isNamed) }));
  };
  // Asked for by name, session storage that is out of reach is an error. Otherwise it is passed over.
  const withSession = kind === 'session' && site ? origins : origins.filter((origin) => storage.isOpen(origin));
  return {
    scope: site?.origin ?? 'every site',
    cookies: isWanted('cookies') ? (await readCookies(turn, site?.hostname)).filter(isNamed) : undefined,
    stores: [...(await read('local', origins)), ...(await read('session', withSession))],
  };
}

function itemCount({ stores }: Found): number {
  return stores.reduce((count, { items }) => count + items.length, 0);
}

function describe(found: Found): string {
  const { cookies, stores } = found;
  const items = stores.length > 0 || !cookies ? counted(itemCount(found), 'storage item') : undefined;
  return [cookies && counted(cookies.length, 'cookie'), items].filter(Boolean).join(' and ');
}

function itemLine({ name, value }: StorageItem): string {
  return `${JSON.stringify(name)}: ${JSON.stringify(value)}`;
}

function cookieLine(cookie: StateCookie): string {
  const { name, value, domain, path, expires, httpOnly, secure, sameSite, partitionKey } = cookie;
  const attributes = [
    expires !== -1 && `Expires=${new Date(expires * 1000).toISOString()}`,
    httpOnly && 'HttpOnly',
    secure && 'Secure',
    sameSite !== 'Lax' && `SameSite=${sameSite}`,
    partitionKey && `Partitioned=${partitionKey}`,
  ];
  return [`${name}=${value}`, `Domain=${domain}`, `Path=${path}`, ...attributes.filter(Boolean)].join('; ');
}
