import type { Protocol } from 'devtools-protocol';
import * as z from 'zod';
import { hostOf } from '../../browser/approvals/siteAccess';
import { awaitHandBack } from '../../browser/control/untilControl';
import { requireStorage } from '../../browser/storage/withinReach';
import { ignoreCdpError } from '../../cdp/cdpSession';
import { webDriverError } from '../../protocol/webdriver';
import { parseInput } from '../parseInput';
import type { TabRequest } from './driver';
import { ask } from './inFrame';

const cookieSchema = z.object({
  name: z.string(),
  value: z.string(),
  path: z.string().nullish(),
  domain: z.string().nullish(),
  secure: z.boolean().nullish(),
  httpOnly: z.boolean().nullish(),
  expiry: z.number().min(0).nullish(),
  sameSite: z.enum(['Lax', 'Strict', 'None']).nullish(),
});

async function addressOf(request: TabRequest): Promise<string> {
  const { turn } = request;
  requireStorage(turn.tab.session);
  // Cookies are the whole session's, and a person may be logging in with them.
  await awaitHandBack(turn.tab.session, turn.signal);
  return ask<string>(request, 'address');
}

async function cookiesOf(request: TabRequest): Promise<Protocol.Network.Cookie[]> {
  const { cookies } = await request.turn.send('Network.getCookies', { urls: [await addressOf(request)] });
  return cookies.filter(({ name }) => name === (request.params.name ?? name));
}

export async function getCookies(request: TabRequest): Promise<object[]> {
  return (await cookiesOf(request)).map(
    ({ name, value, domain, path, secure, httpOnly, sameSite = 'Lax', ...rest }) => {
      const expiry = rest.session ? undefined : Math.floor(rest.expires);
      return { name, value, domain, path, secure, httpOnly, sameSite, expiry };
    },
  );
}

export async function getNamedCookie(request: TabRequest): Promise<object> {
  const [cookie] = await getCookies(request);
  if (cookie) return cookie;
  throw webDriverError('no such cookie', 'The page has no cookie of that name.');
}

export async function addCookie(request: TabRequest): Promise<void> {
  const { turn, body } = request;
  const { cookie } = parseInput('Add Cookie', z.object({ cookie: cookieSchema }), body);
  const url = await addressOf(request);
  const host = hostOf(url);
  const domain = cookie.domain?.replace(/^\./, '').toLowerCase();
  if (host === undefined || (domain && !`.${host}`.endsWith(`.${domain}`))) {
    throw webDriverError(
      'invalid cookie domain',
      "A cookie can be set only for the page's own domain. Navigate there first.",
    );
  }
  turn.guard?.access.requireAct(host);
  const reply: { success?: boolean } | undefined = await turn
    .send('Network.setCookie', {
      url,
      name: cookie.name,
      value: cookie.value,
      path: cookie.path ?? '/',
      domain: domain && (domain !== host || cookie.domain?.startsWith('.')) ? `.${domain}` : undefined,
      secure: cookie.secure ?? false,
      httpOnly: cookie.httpOnly ?? false,
      expires: cookie.expiry ?? undefined,
      sameSite: cookie.sameSite ?? undefined,
    })
    .catch(ignoreCdpError);
  if (!reply || reply.success === false) throw webDriverError('unable to set cookie', 'The browser refused it.');
}

export async function deleteCookies(request: TabRequest): Promise<void> {
  const { turn } = request;
  turn.guard?.access.requireAct(hostOf(await addressOf(request)));
  for (const { name, domain, path, partitionKey } of await cookiesOf(request)) {
    await turn.send('Network.deleteCookies', { name, domain, path, partitionKey });
  }
}
