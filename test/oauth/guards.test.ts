import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { MAX_CLIENTS } from '../../src/faces/oauth/clients';
import { findIssued, listIssued, revokeIssued } from '../../src/store/issuedTokens';
import { listClients, saveClient } from '../../src/store/oauthClients';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { handClient, initialize, REDIRECT, register, type HandClient } from './handClient';

const REFUSED = { status: 400, error: 'invalid_grant' };
const ELSEWHERE = 'https://elsewhere.test/mcp';

let runtime: TestRuntime;
let client: HandClient;
let other: HandClient;

beforeAll(async () => {
  runtime = await startTestRuntime({ oauth: true });
  [client, other] = await Promise.all([handClient(runtime), handClient(runtime)]);
});
afterEach(() => void vi.useRealTimers());
afterAll(() => runtime?.close());

const statusWith = async (token: string) => (await initialize(runtime.origin, token)).status;
const skip = (seconds: number) => vi.setSystemTime(Date.now() + seconds * 1000);

async function ownRuntime(options = {}) {
  const own = await startTestRuntime({ oauth: true, ...options });
  onTestFinished(own.close);
  return own;
}

describe('a code', () => {
  test('needs its verifier, its redirect, its resource and its client', async () => {
    const code = await client.code();
    expect(await client.redeem(code, { code_verifier: 'w'.repeat(43) })).toMatchObject(REFUSED);
    expect(await client.redeem(code, { redirect_uri: `${REDIRECT}2` })).toMatchObject(REFUSED);
    expect(await client.redeem(code, { resource: ELSEWHERE })).toMatchObject({ error: 'invalid_target' });
    expect(await client.redeem(code, { client_id: other.id })).toMatchObject(REFUSED);
    expect(await client.refresh(`.${code}`)).toMatchObject(REFUSED);
    expect(await statusWith(code)).toBe(401);
    expect(await client.redeem(code, { redirect_uri: REDIRECT })).toMatchObject({ status: 200, expires_in: 3600 });
  });

  test('that is used twice ends its grant', async () => {
    const code = await client.code();
    const tokens = await client.redeem(code);
    expect(await client.redeem(code)).toMatchObject(REFUSED);
    expect(await statusWith(tokens.access_token)).toBe(401);
  });

  test('is sent only to a registered address, for this resource, with PKCE', async () => {
    const open = (query: Record<string, string>) => fetch(client.authorizeUrl(query), { redirect: 'manual' });
    const errorOf = async (query: Record<string, string>) =>
      new URL((await open(query)).headers.get('location')!).searchParams.get('error');
    expect((await open({ redirect_uri: ELSEWHERE })).status).toBe(400);
    expect((await open({ client_id: '../tokens' })).status).toBe(400);
    expect(await errorOf({ resource: ELSEWHERE })).toBe('invalid_target');
    expect(await errorOf({ code_challenge_method: 'plain' })).toBe('invalid_request');
    expect(await errorOf({ code_challenge: '' })).toBe('invalid_request');
  });
});

describe('a grant', () => {
  test('has only the ticked scopes, whatever is asked for, and never admin', async () => {
    const tokens = await client.grant({ scope: 'read' }, { scope: 'admin execute' });
    const renewed = await client.refresh(tokens.refresh_token, { scope: 'read admin' });
    expect(findIssued(runtime.dataDir, renewed.access_token)).toMatchObject({ scopes: ['read'], profiles: [] });
    expect((await (await client.ask())({ scope: 'admin' })).text).toContain('Tick at least one');
  });

  test("has a name of its own, so its twin's MCP session is out of reach", async () => {
    const [mine, twin] = [await client.grant(), await client.grant()];
    const id = (await initialize(runtime.origin, mine.access_token)).headers.get('mcp-session-id')!;
    const headers = (token: string) => ({ authorization: `Bearer ${token}`, 'mcp-session-id': id });
    const end = (token: string) => fetch(`${runtime.origin}/mcp`, { method: 'DELETE', headers: headers(token) });
    expect((await end(twin.access_token)).status).toBe(404);
    expect((await end((await client.refresh(mine.refresh_token)).access_token)).status).toBe(200);
  });

  test('gets the default profile only if that is ticked', async () => {
    const own = await ownRuntime({ profile: 'work' });
    const itsClient = await handClient(own);
    const profilesOf = async (form = {}) => findIssued(own.dataDir, await itsClient.code(form))?.profiles;
    expect([await profilesOf(), await profilesOf({ useProfile: 'on' })]).toEqual([[], ['work']]);
  });

  test('ends when a spent refresh token comes back late', async () => {
    const first = await client.grant();
    const [second, repeated] = await Promise.all([1, 2].map(() => client.refresh(first.refresh_token)));
    expect(repeated).toEqual(second);
    expect(second.refresh_token).not.toBe(first.refresh_token);
    expect(await statusWith(second.access_token)).toBe(200);
    skip(11);
    expect(await client.refresh(first.refresh_token)).toMatchObject(REFUSED);
    expect(await statusWith(second.access_token)).toBe(401);
    expect(await client.refresh(second.refresh_token)).toMatchObject(REFUSED);
  });

  test.each(['access_token', 'refresh_token'])('ends when its own client revokes its %s', async (kind) => {
    const tokens = await client.grant();
    await other.revoke(tokens[kind]);
    expect(await other.refresh(tokens.refresh_token)).toMatchObject(REFUSED);
    expect(await statusWith(tokens.access_token)).toBe(200);
    expect((await client.revoke(tokens[kind])).status).toBe(200);
    expect(await statusWith(tokens.access_token)).toBe(401);
    expect(await client.refresh(tokens.refresh_token)).toMatchObject(REFUSED);
  });

  test("counts only at this server's /mcp, and each token only for its own use", async () => {
    const { access_token: access, refresh_token: refresh } = await client.grant();
    const [key, secret] = refresh.split('.');
    expect((await runtime.rest('GET', '/v1/sessions', undefined, access)).status).toBe(401);
    expect([await statusWith(refresh), await statusWith(secret)]).toEqual([401, 401]);
    for (const oauth of [true, false]) {
      const neighbour = await ownRuntime({ oauth, dataDir: runtime.dataDir });
      expect((await initialize(neighbour.origin, access)).status).toBe(401);
      const body = new URLSearchParams({ grant_type: 'refresh_token', client_id: client.id, refresh_token: refresh });
      expect((await fetch(`${neighbour.origin}/token`, { method: 'POST', body })).status).toBe(oauth ? 400 : 401);
    }
    expect(await statusWith(access)).toBe(200);
    expect(await client.refresh(`${key}.${access}`)).toMatchObject(REFUSED);
  });
});

describe('revoking every issued token', () => {
  test('ends access tokens, refresh tokens, a repeated refresh and pending codes', async () => {
    const [code, spent] = [await client.code(), await client.grant()];
    const tokens = await client.refresh(spent.refresh_token);
    await revokeIssued(runtime.dataDir);
    expect(await statusWith(tokens.access_token)).toBe(401);
    expect(await client.refresh(spent.refresh_token)).toMatchObject(REFUSED);
    expect(await client.refresh(tokens.refresh_token)).toMatchObject(REFUSED);
    expect(await client.redeem(code)).toMatchObject(REFUSED);
    expect(listIssued(runtime.dataDir)).toEqual([]);
  });

  test('takes a successor that is written meanwhile', async () => {
    const { file } = findIssued(runtime.dataDir, (await client.grant()).access_token)!;
    const successor = readFileSync(file);
    const revoking = revokeIssued(runtime.dataDir);
    writeFileSync(join(file, '..', `${'0'.repeat(64)}.json`), successor);
    await revoking;
    expect(listIssued(runtime.dataDir)).toEqual([]);
  });
});

test('a code, a consent code, a request, an access token and a refresh token each expire', async () => {
  const [code, answer, tokens] = [await client.code(), await client.ask(), await client.grant()];
  const proof = runtime.oauth!.proof.newCode();
  skip(61);
  expect(await client.redeem(code)).toMatchObject(REFUSED);
  skip(240);
  expect((await answer({ proof })).status).toBe(403);
  skip(300);
  expect((await answer()).text).toContain('This request is over');
  expect(await statusWith(tokens.access_token)).toBe(200);
  skip(3000);
  expect(await statusWith(tokens.access_token)).toBe(401);
  const renewed = await client.refresh(tokens.refresh_token);
  expect(await statusWith(renewed.access_token)).toBe(200);
  skip(30 * 86_400);
  expect(await client.refresh(renewed.refresh_token)).toMatchObject(REFUSED);
});

test('ten wrong tries close the page to tokens for a while, but not to a consent code, which is good once', async () => {
  const own = await ownRuntime();
  const itsClient = await handClient(own);
  const { access_token: granted } = await itsClient.grant();
  const [answer, second] = [await itsClient.ask(), await itsClient.ask()];
  for (const proof of ['', own.agentToken, granted, ...'1234567']) expect((await answer({ proof })).status).toBe(403);
  expect((await second()).status).toBe(429);

  const proof = ` ${own.oauth!.proof.newCode().toLowerCase()} `;
  expect((await answer({ proof })).status).toBe(200);
  skip(299);
  expect((await second({ proof })).status).toBe(429);
  skip(2);
  expect((await answer()).text).toContain('This request is over');
  expect((await second()).status).toBe(200);
});

describe('registration', () => {
  test.each([
    [[], 400],
    [Array(11).fill(REDIRECT), 400],
    [[`${REDIRECT}/${'x'.repeat(500)}`], 400],
    [['http://elsewhere.test/'], 400],
    [['https://bank.test@elsewhere.test/'], 400],
    [['https://elsewhere.test/#part'], 400],
    [['javascript:alert(1)'], 400],
    [['file:///tmp/page.html'], 400],
    [['x'.repeat(200_000)], 413],
    [['cursor://agent/callback', 'https://elsewhere.test/', 'http://[::1]:1/'], 201],
  ])('of redirects, case %#', async (uris, status) => {
    const answer = await register(runtime.origin, { redirect_uris: uris });
    expect([answer.status, 'error' in answer]).toEqual([status, status !== 201]);
  });

  test('is stored privately with a version, and the oldest client without a grant gives way', async () => {
    const own = await ownRuntime();
    const [granted, idle] = [await handClient(own), await handClient(own)];
    await granted.grant();
    const file = join(own.dataDir, 'oauth-clients', `${granted.id}.json`);
    expect(JSON.parse(await readFile(file, 'utf8'))).toMatchObject({ version: 1, name: 'Hand' });
    expect((await stat(file)).mode & 0o777).toBe(0o600);

    const filler = () => ({ id: randomUUID(), name: 'Filler', redirectUris: [REDIRECT], registeredAt: Date.now() + 1 });
    await Promise.all(Array.from({ length: MAX_CLIENTS - 2 }, () => saveClient(own.dataDir, filler())));
    await Promise.all([register(own.origin), register(own.origin)]);
    const ids = (await listClients(own.dataDir)).map(({ id }) => id);
    expect([ids.length, ids.includes(granted.id), ids.includes(idle.id)]).toEqual([MAX_CLIENTS, true, false]);
  });
});
