import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { optionsSchema, type Options } from '../../src/protocol/options';
import { startRuntime } from '../../src/runtime/runtime';
import { runtimeSetUp, startTestRuntime } from '../support/runtime';
import { startServe } from '../support/served';
import { admit } from '../support/serverGrants';
import { DIST, runTiller } from '../support/tillerProcess';
import { handClient, initialize } from './handClient';

const PUBLIC = 'https://tiller.example.test';
const RESOURCE_METADATA = '/.well-known/oauth-protected-resource/mcp';
const SERVER_METADATA = '/.well-known/oauth-authorization-server';

async function start(options: Partial<Options>) {
  const runtime = await startTestRuntime(options);
  onTestFinished(runtime.close);
  /** Unlike fetch, it can send a Host of its choice. */
  const ask = async (path: string, headers = {}) => {
    const [response] = (await once(get(runtime.origin + path, { headers }), 'response')) as [IncomingMessage];
    const body = JSON.parse(await text(response));
    return { status: response.statusCode, challenge: response.headers['www-authenticate'], body };
  };
  return { ...runtime, ask };
}

test('with the option off there is no route and no pointer to one', async () => {
  const { ask, rest } = await start({});
  expect((await ask('/mcp')).challenge).toBe('Bearer');
  for (const path of [RESOURCE_METADATA, SERVER_METADATA, '/authorize', '/token', '/register', '/revoke', '/consent']) {
    expect((await rest('GET', path)).status).toBe(404);
  }
});

// It has to come before any other test that uses OAuth.
test('express is loaded at the first OAuth request, and is in no other bundle', async () => {
  const isLoaded = () =>
    Object.keys(createRequire(import.meta.url).cache).some((file) => /[\\/]express[\\/]/.test(file));
  const { ask } = await start({ oauth: true });
  await ask('/mcp');
  expect(isLoaded()).toBe(false);
  await ask(SERVER_METADATA);
  expect(isLoaded()).toBe(true);

  const bundles = readdirSync(DIST).filter((name) => name.endsWith('.js'));
  const hasExpress = (name: string) => readFileSync(join(DIST, name), 'utf8').includes('express:application');
  expect(bundles.filter(hasExpress)).toEqual(['oauthBundle.js']);
});

test('a 401 from /mcp leads to the metadata, under either name of this machine', async () => {
  const { ask, origin } = await start({ oauth: true });
  for (const address of [origin, origin.replace('127.0.0.1', 'localhost')]) {
    const { host } = new URL(address);
    expect((await ask('/mcp', { host })).challenge).toBe(`Bearer resource_metadata="${address}${RESOURCE_METADATA}"`);
    expect((await ask(RESOURCE_METADATA, { host })).body).toMatchObject({
      resource: `${address}/mcp`,
      authorization_servers: [`${address}/`],
    });
  }
  expect((await ask('/mcp', { authorization: 'Bearer wrong' })).challenge).toContain('error="invalid_token"');
  expect((await ask('/v1/sessions')).challenge).toBe('Bearer');
});

test('publicUrl is what the metadata names, and its Host and Origin alone are admitted', async () => {
  const runtime = await start({ oauth: true, publicUrl: `${PUBLIC}/` });
  const { host } = new URL(PUBLIC);
  for (const headers of [{ host }, { host, origin: PUBLIC }, { origin: PUBLIC, 'x-forwarded-for': '203.0.113.9' }]) {
    const { body } = await runtime.ask(SERVER_METADATA, headers);
    expect(body).toMatchObject({ issuer: `${PUBLIC}/`, token_endpoint: `${PUBLIC}/token` });
    expect((await runtime.ask('/mcp', headers)).challenge).toContain(PUBLIC + RESOURCE_METADATA);
  }
  for (const headers of [{ host: `a.${host}` }, { host, origin: `http://${host}` }, { origin: `${PUBLIC}:8443` }]) {
    expect((await runtime.ask(SERVER_METADATA, headers)).status).toBe(403);
  }
  const tokens = await (await handClient(runtime)).grant({}, { resource: `${PUBLIC}/mcp` });
  expect((await initialize(runtime.origin, tokens.access_token)).status).toBe(200);
});

test.each([
  ['https://localhost:8443', ['https://localhost:8443', 'https://127.0.0.1:8443']],
  [PUBLIC, [PUBLIC, 'https://TILLER.example.test.', 'http://tiller.example.test']],
])('pages cannot reach Tiller through the publicUrl %s', async (publicUrl, addresses) => {
  const { gate } = await start({ publicUrl, allowPrivateNetwork: true });
  vi.spyOn(gate, 'resolve').mockResolvedValue(['127.0.0.1']);
  for (const address of addresses) {
    await expect(admit(gate, address)).rejects.toThrow("Tiller's own ports");
  }
});

test('a set-up that cannot be safe is refused, with its remedy', async () => {
  for (const publicUrl of ['http://example.test', `${PUBLIC}/mcp`, `${PUBLIC}?a`, 'https://a@b.test', 'example.test']) {
    expect(optionsSchema.safeParse({ publicUrl }).error?.message).toContain('an https URL with no path');
  }
  const { options, host, remove } = await runtimeSetUp({ oauth: true });
  onTestFinished(remove);
  await expect(startRuntime({ ...options, publicUrl: PUBLIC, token: 'short' }, host)).rejects.toThrow('16 characters');
  await expect(startRuntime({ ...options, host: '127.0.0.2' }, host)).rejects.toThrow('Set publicUrl');
});

test('a grant outlasts a restart of the built command, and tiller token lists and revokes it', async () => {
  const { dataDir, root: cwd, remove } = await runtimeSetUp();
  onTestFinished(remove);
  const serve = async (port: string) => {
    const { origin, token, output, close } = await startServe(['--oauth', '--port', port], { dataDir, cwd });
    onTestFinished(async () => void (await close()));
    await expect.poll(() => output.stdout).toContain('by OAuth');
    return { origin, ownerToken: token, close };
  };
  const first = await serve('0');
  const { origin } = first;
  const client = await handClient(first, { client_name: 'Desk Agent', token_endpoint_auth_method: undefined });
  const spent = await client.grant();
  const tokens = await client.refresh(spent.refresh_token);
  await first.close();

  await serve(new URL(origin).port);
  expect((await initialize(origin, tokens.access_token)).status).toBe(200);
  const renewed = await client.refresh(tokens.refresh_token);
  expect(renewed.status).toBe(200);

  const { stdout } = await runTiller(['token', 'list'], { dataDir, cwd });
  const names = stdout.match(/oauth-desk-agent-\w+/g)!;
  expect(names).toHaveLength(1);
  expect((await runTiller(['token', 'revoke', names[0]], { dataDir, cwd })).code).toBe(0);
  expect((await initialize(origin, renewed.access_token)).status).toBe(401);
  expect((await client.refresh(renewed.refresh_token)).error).toBe('invalid_grant');
});
