import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { FACES, type Driver } from './faceDrivers';
import { ALL_SIDE_WAYS, startHostsServer } from './hostsServer';
import { startPolicyRuntime, type PolicyRuntime } from './policyRuntime';

const SHOP = 'shop.localhost';
const ADS = `ads.${SHOP}`;
const POLICY = {
  deny: [`chat.${SHOP}`],
  tokens: [
    {
      name: 'agent',
      scopes: ['read', 'act', 'cdp', 'webdriver', 'proxy'],
      allow: [SHOP, `kind.${ADS}`],
      deny: [ADS],
      profiles: [],
    },
    { name: 'other', token: 'the-other-token' },
  ],
};
/** A raw client is told by Chromium, which knows only that the connection failed. */
const REFUSED = /blocked_by_policy|ERR_SOCKS_CONNECTION_FAILED/;

let tiller: PolicyRuntime;
let web: Awaited<ReturnType<typeof startHostsServer>>;
let othersSession: string;

beforeAll(async () => {
  web = await startHostsServer();
  tiller = await startPolicyRuntime(POLICY, { proxy: true, denyDomains: [`pixel.${SHOP}`] });
  const url = web.urlOf('private.localhost');
  othersSession = (await tiller.callAs('the-other-token', 'browser_navigate', { url })).session;
  await writeFile(join(tiller.root, 'inside.txt'), 'For the page');
  await writeFile(join(tiller.folder, 'outside.txt'), 'Not for the page');
});
afterAll(async () => {
  await tiller.close();
  web.close();
});

describe.each(Object.keys(FACES).map((name, index) => [name, `f${index}`]))('%s', (name, label) => {
  let face: Driver;
  beforeAll(async () => void (face = await FACES[name](tiller)));
  afterAll(() => face.close());

  /** The log shows that the browser did try. */
  async function expectStopped(host: string) {
    await expect.poll(face.log).toContain(`${host} is denied`);
    expect([...web.reached]).not.toContain(host);
  }

  test('opens a subdomain of an allowed domain', async () => {
    await face.open(web.urlOf(`${label}.${SHOP}`));
    expect([...web.reached]).toContain(`${label}.${SHOP}`);
  });

  test.each([
    ['a domain that is not allowed', 'elsewhere.localhost', 'elsewhere.localhost'],
    ['a name that only ends like an allowed one', `my${SHOP}`, `my${SHOP}`],
    ['a domain that is both allowed and denied', `kind.${ADS}`, `kind.${ADS}`],
    ['a denied domain in another spelling', 'ＡDS.Shop.localhost.', ADS],
    ["a domain on the policy's global list", `chat.${SHOP}`, `chat.${SHOP}`],
    ['a domain in denyDomains', `pixel.${SHOP}`, `pixel.${SHOP}`],
  ])('is refused %s', async (_case, written, host) => {
    await expect(face.open(web.urlOf(written))).rejects.toThrow(REFUSED);
    expect([...web.reached]).not.toContain(host);
  });

  test('is refused a redirect to a denied domain', async () => {
    const host = `redirect.${label}.${ADS}`;
    await expect(face.open(web.redirect(SHOP, web.urlOf(host)))).rejects.toThrow(REFUSED);
    await expectStopped(host);
  });

  test('loads images, scripts, frames, sockets and the rest from allowed domains alone', async () => {
    const [denied, allowed] = [`side.${label}.${ADS}`, `side.${label}.${SHOP}`];
    await face.open(web.busyPage(SHOP, [denied, allowed]));
    await expect.poll(() => web.reachedUnder(allowed)).toEqual(ALL_SIDE_WAYS);
    for (const way of ALL_SIDE_WAYS) await expectStopped(`${way}.${denied}`);
  });

  // It only makes requests.
  if (name === 'the proxy') return;

  test.each([
    ['link', (url: string) => `<a href="${url}">Go</a>`],
    ['popup', (url: string) => `<button onclick="window.open('${url}')">Go</button>`],
    ['form', (url: string) => `<form method="post" action="${url}"><button>Go</button></form>`],
    ['script', (url: string) => `<button onclick="location = '${url}'">Go</button>`],
  ])('does not reach a denied domain by a click on a %s', async (way, markup) => {
    const host = `${way}.click.${label}.${ADS}`;
    await face.open(web.page(SHOP, markup(web.urlOf(host))));
    await face.click('Go').catch((error) => expect(error.message).toMatch(REFUSED));
    await expectStopped(host);
  });

  test('uploads from the workspace alone', async () => {
    await face.open(web.page(SHOP, '<label>File <input type="file"></label>'));
    await face.upload(join(tiller.root, 'inside.txt'));
    await expect(face.upload(join(tiller.folder, 'outside.txt'))).rejects.toThrow('blocked_by_policy');
  });

  // These have no tools. Their scopes and their sessions are tested with the tokens, and with WebDriver.
  if (name === 'the CDP gateway' || name === 'WebDriver') return;

  test.each([
    [
      'a tool outside its scopes',
      'browser_evaluate',
      () => ({ expression: '1' }),
      'forbidden: This needs the scope "evaluate"',
    ],
    ['a request to a denied domain', 'browser_fetch', () => ({ url: web.urlOf(ADS) }), 'blocked_by_policy'],
    [
      'a profile that is not its own',
      'browser_session',
      () => ({ action: 'create', profile: 'work', session: '' }),
      'may not use the profile "work"',
    ],
    [
      "another token's session",
      'browser_snapshot',
      () => ({ session: othersSession }),
      'not_found: There is no open session',
    ],
  ])('is refused %s', async (_case, tool, input, refusal) => {
    await expect(face.call?.(tool, input())).rejects.toThrow(refusal);
    expect([...web.reached]).not.toContain(ADS);
  });
});
