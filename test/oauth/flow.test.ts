import { join } from 'node:path';
import * as newer from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { listIssued } from '../../src/store/issuedTokens';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { startSite } from '../support/site';
import { launchViewer, RESULTS } from '../support/viewer';
import { violationsIn } from '../ui/accessibility';
import { handClient } from './handClient';

const WIDE_OPEN = { oauth: true, allowPrivateNetwork: true };

let runtime: TestRuntime;
let site: Awaited<ReturnType<typeof startSite>>;
let viewer: Browser;
let page: Page;
let callback: string;

beforeAll(async () => {
  [runtime, site, viewer] = await Promise.all([startTestRuntime(WIDE_OPEN), startSite(), launchViewer()]);
  page = await viewer.newPage({ viewport: { width: 760, height: 900 } });
  callback = site.page('<h1>Back at the client</h1>');
});
afterEach(() => void vi.useRealTimers());
afterAll(async () => {
  await Promise.all([runtime?.close(), viewer?.close()]);
  site?.close();
});

const proofField = () => page.getByLabel("Owner's token");
const press = (name: string) => page.getByRole('button', { name }).click();

async function returned(): Promise<URLSearchParams> {
  await page.getByText('Back at the client').waitFor();
  return new URL(page.url()).searchParams;
}

/** What either SDK asks of an application: somewhere to keep things, and a browser to open. */
function application(name: string, metadata: object = {}) {
  const kept: Record<string, never> = {};
  const keep = (key: string) => (value: unknown) => void Object.assign(kept, { [key]: value });
  return {
    redirectUrl: callback,
    clientMetadata: { client_name: name, redirect_uris: [callback], ...metadata },
    state: () => 'a state & more',
    clientInformation: () => kept.client,
    saveClientInformation: keep('client'),
    tokens: () => kept.tokens,
    saveTokens: keep('tokens'),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep('verifier'),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep('discovery'),
    redirectToAuthorization: async (url: URL) => void (await page.goto(url.href)),
  };
}

test("the SDK's client is let in on the owner's terms, and keeps its browser over a refresh", async () => {
  const authProvider = application('Desk Agent');
  const transport = () => new StreamableHTTPClientTransport(new URL('/mcp', runtime.origin), { authProvider });
  const first = transport();
  await expect(new Client({ name: 'desk', version: '1' }).connect(first)).rejects.toThrow('Unauthorized');

  const boxes = page.getByRole('checkbox', { checked: true });
  expect(await boxes.evaluateAll((all: HTMLInputElement[]) => all.map(({ value }) => value))).toEqual(['read', 'act']);
  expect(await page.locator('dl').innerText()).toContain(callback);
  expect(await violationsIn(page)).toEqual([]);
  await page.screenshot({ path: join(RESULTS, 'oauth-consent.png'), fullPage: true });

  await page.getByLabel('Act on pages').uncheck();
  await page.getByLabel('Only on these domains').fill('127.0.0.1, example.com');
  await proofField().fill(runtime.agentToken);
  await press('Allow');
  expect(await page.getByRole('alert').innerText()).toContain("An agent's token cannot");
  await proofField().fill(runtime.ownerToken);
  await proofField().press('Enter');
  const answer = await returned();
  expect(answer.get('state')).toBe('a state & more');
  await first.finishAuth(answer.get('code')!);

  const client = new Client({ name: 'desk', version: '1' });
  await client.connect(transport());
  const call = async (name: string, input = {}) =>
    JSON.stringify((await client.callTool({ name, arguments: input })).content);
  const shop = site.page('<h1>The shop</h1><button>Buy</button>');
  expect(await call('browser_navigate', { url: shop })).toContain('The shop');
  expect(await call('browser_act', { steps: [{ action: 'click', text: 'Buy' }] })).toContain('forbidden');
  expect(await call('browser_navigate', { url: site.crossSite(shop) })).toContain('blocked_by_policy');

  const before = authProvider.tokens();
  vi.setSystemTime(Date.now() + 3_601_000);
  const replies = await Promise.all([call('browser_snapshot'), call('browser_snapshot'), call('browser_snapshot')]);
  for (const reply of replies) expect(reply).toContain('The shop');
  expect(authProvider.tokens()).not.toEqual(before);

  const { client_id, client_secret } = authProvider.clientInformation();
  const { refresh_token: token } = authProvider.tokens();
  const body = new URLSearchParams({ client_id, client_secret, token });
  await fetch(`${runtime.origin}/revoke`, { method: 'POST', body });
  expect(listIssued(runtime.dataDir)).toEqual([]);
  await expect.poll(() => runtime.sessions.all.length).toBe(0);
  await client.close();
});

test("the newer client is let in by a consent code, in place of the owner's token", async () => {
  const authProvider = application('Newer', { token_endpoint_auth_method: 'none' });
  const transport = () => new newer.StreamableHTTPClientTransport(new URL('/mcp', runtime.origin), { authProvider });
  const first = transport();
  await expect(new newer.Client({ name: 'newer', version: '1' }).connect(first)).rejects.toThrow('Unauthorized');
  await proofField().fill(runtime.oauth!.proof.newCode());
  await press('Allow');
  await first.finishAuth(await returned());

  const client = new newer.Client({ name: 'newer', version: '1' });
  await client.connect(transport());
  const result = await client.callTool({ name: 'browser_session', arguments: { action: 'list' } });
  expect(result.isError).toBeFalsy();
  expect(authProvider.tokens()).toMatchObject({ scope: 'read act' });
  await client.close();
});

test("a client's name stays text, a slip loses nothing, and Deny needs no token", async () => {
  const name = '<img src=x>"\u202e{{style}}';
  const redirect = `${callback}?a="'><b>`;
  const client = await handClient(runtime, { client_name: name, redirect_uris: [redirect] });
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 360, height: 700 });
  await page.goto(client.authorizeUrl({ state: 's' }));
  expect(await page.locator('bdi').innerText()).toBe('<img src=x>"{{style}}');

  const domains = 'example.com "><b>/path';
  await page.getByLabel('Run scripts').check();
  await page.getByLabel('Only on these domains').fill(domains);
  await proofField().fill(runtime.ownerToken);
  await press('Allow');
  expect(await page.getByRole('alert').innerText()).toContain('is not a domain');
  expect(await page.getByLabel('Only on these domains').inputValue()).toBe(domains);
  expect(await page.getByLabel('Run scripts').isChecked()).toBe(true);
  expect(await page.locator('img, b').count()).toBe(0);
  expect(await page.content()).not.toContain(runtime.ownerToken);
  expect(await violationsIn(page)).toEqual([]);
  await page.screenshot({ path: join(RESULTS, 'oauth-consent-narrow.png'), fullPage: true });

  await press('Deny');
  expect(Object.fromEntries(await returned())).toEqual({ a: `"'><b>`, error: 'access_denied', state: 's' });
});

test('another page can neither frame the consent page nor send its form', async () => {
  const client = await handClient(runtime, { redirect_uris: [callback] });
  await page.goto(site.page(`<iframe src="${client.authorizeUrl()}"></iframe>`));
  expect(page.frames()[1].url()).toBe('chrome-error://chromewebdata/');

  const answer = await client.ask();
  for (const origin of [site.origin, 'null']) expect((await answer({}, { origin })).status).toBe(403);
  expect((await answer()).status).toBe(200);
});

test("an agent's browser can neither open the consent page nor send its form, even with the owner's token", async () => {
  const client = await handClient(runtime, { redirect_uris: [callback] });
  const consentPage = client.authorizeUrl();
  await page.goto(consentPage);
  const request = await page.locator('[name=request]').inputValue();
  const navigate = async (url: string) => (await runtime.rest('POST', '/v1/tools/browser_navigate', { url })).body;

  const redirect = site.route('/onward', (_request, response) =>
    response.writeHead(302, { location: consentPage }).end(),
  );
  for (const url of [consentPage, consentPage.replace('127.0.0.1', 'localhost'), redirect]) {
    expect((await navigate(url)).error).toMatchObject({ message: expect.stringContaining("Tiller's own ports") });
  }

  const form = new URLSearchParams({ request, answer: 'allow', scope: 'read', proof: runtime.ownerToken });
  // With no-cors, any answer at all would fulfil it, a refusal too.
  await navigate(
    site.page(`<script>
      fetch('${runtime.origin}/consent', { method: 'POST', mode: 'no-cors', body: new URLSearchParams('${form}') })
        .then(() => fetch('/answered'), () => fetch('/unreachable'));
    </script>`),
  );
  await expect.poll(() => site.hits).toContain('/unreachable');

  await proofField().fill(runtime.ownerToken);
  await press('Allow');
  expect((await returned()).has('code')).toBe(true);
});
