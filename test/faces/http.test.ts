import { once } from 'node:events';
import { readFile, stat, writeFile } from 'node:fs/promises';
import { request, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { admitRequest } from '../../src/faces/http/admitRequest';
import { MAX_BODY_BYTES } from '../../src/faces/http/json';
import { checkExposure } from '../../src/faces/http/listen';
import { VERSION } from '../../src/protocol/version';
import { startRuntime } from '../../src/runtime/runtime';
import { runtimeSetUp, startTestRuntime, type TestRuntime } from '../support/runtime';
import { admit } from '../support/serverGrants';
import { addProbeCommands, waits } from './probeCommands';

let tiller: TestRuntime;
beforeAll(async () => {
  addProbeCommands();
  tiller = await startTestRuntime();
});
afterAll(() => tiller.close());

const refusal = (status: number, code: string) => ({ status, body: { error: { code, message: expect.any(String) } } });
const bearer = () => ({ authorization: `Bearer ${tiller.agentToken}` });

/** Unlike fetch, this can set Host and Upgrade. */
async function send(method: string, path: string, headers: OutgoingHttpHeaders = {}, body?: string | Buffer) {
  const outgoing = request(tiller.origin, { method, path, headers, agent: false }).end(body);
  const [response] = (await once(outgoing, 'response')) as [IncomingMessage];
  return { status: response.statusCode, body: await json(response) };
}

describe('the port', () => {
  test('/health needs no token', async () => {
    expect(await send('GET', '/health')).toEqual({
      status: 200,
      body: { status: 'ok', name: 'tiller', version: VERSION },
    });
  });

  test.each(['/v1/sessions', '/mcp', '/v1/tools/browser_session', '/unknown'])('%s needs the token', async (path) => {
    for (const authorization of ['', 'Bearer', 'Bearer wrong', `Bearer ${tiller.agentToken}x`, tiller.agentToken]) {
      expect(await send('POST', path, { authorization })).toEqual(refusal(401, 'unauthorized'));
    }
    expect(await send('POST', `${path}?token=${tiller.agentToken}`)).toEqual(refusal(401, 'unauthorized'));
  });

  test.each([
    { host: 'other.test' },
    { host: 'localhost.other.test' },
    { origin: 'http://other.test' },
    { origin: 'null' },
    { origin: 'http://127.0.0.1:1' },
  ])('refuses %o on requests and upgrades', async (headers) => {
    const upgrade = { connection: 'upgrade', upgrade: 'websocket' };
    expect(await send('GET', '/health', headers)).toEqual(refusal(403, 'forbidden'));
    expect(await send('POST', '/mcp', { ...bearer(), ...headers })).toEqual(refusal(403, 'forbidden'));
    expect(await send('GET', '/cdp/s1', { ...upgrade, ...headers })).toEqual(refusal(403, 'forbidden'));
  });

  test('takes its own origin, also through a forwarded port', async () => {
    expect((await send('GET', '/health', { origin: tiller.origin })).status).toBe(200);
    expect((await send('GET', '/health', { host: 'localhost:9', origin: 'http://localhost:9' })).status).toBe(200);
  });

  test('beyond loopback, takes addresses as Host but no foreign name', () => {
    const admit = (host: string) => admitRequest({ url: '/', headers: { host } } as IncomingMessage, '0.0.0.0');
    expect(admit('192.0.2.7:3210').host).toBe('192.0.2.7:3210');
    expect(() => admit('other.test:3210')).toThrow('Host header');
  });

  test('beyond loopback needs a chosen token of 16 characters', () => {
    for (const host of ['0.0.0.0', '::', '', '192.0.2.7', '127.0.0.1.other.test']) {
      expect(() => checkExposure({ host })).toThrow('16 characters');
      expect(() => checkExposure({ host, token: 'x'.repeat(15) })).toThrow('16 characters');
      expect(() => checkExposure({ host, token: 'x'.repeat(16) })).not.toThrow();
    }
    for (const token of ['', 'two words', 'pässword']) {
      expect(() => checkExposure({ host: '::1', token })).toThrow('ASCII');
    }
  });

  test('a configured port that is taken is an error', async () => {
    const port = Number(new URL(tiller.origin).port);
    await expect(startRuntime({ ...tiller.options, port }, tiller.host)).rejects.toMatchObject({
      code: 'listen_failed',
    });
  });

  test('names what is wrong with a request', async () => {
    const post = (path: string, body?: string) => send('POST', path, bearer(), body);
    expect(await post('/unknown')).toEqual(refusal(404, 'not_found'));
    expect(await post('/v1/tools/%E0%A4%A')).toEqual(refusal(404, 'not_found'));
    expect(await send('GET', '/v1/tools/probe_echo', bearer())).toEqual(refusal(405, 'method_not_allowed'));
    for (const body of ['{', '[]', '7', '{"text":[1]}', '{"text":"a","extra":1}']) {
      expect(await post('/v1/tools/probe_echo', body)).toEqual(refusal(400, 'invalid_input'));
    }
    expect(await post('/v1/sessions', '"text"')).toEqual(refusal(400, 'invalid_input'));
    expect((await post('/v1/tools/probe_echo', '\uFEFF{"text":"a"}\r\n')).status).toBe(200);
  });

  test.each(['/v1/tools/probe_echo', '/mcp'])('%s refuses a large body before it has ended', async (path) => {
    const declared = request(tiller.origin + path, { method: 'POST', headers: { ...bearer(), 'content-length': 1e9 } });
    declared.flushHeaders();
    const chunked = request(tiller.origin + path, { method: 'POST', headers: bearer() });
    chunked.write(Buffer.alloc(MAX_BODY_BYTES + 1));
    const answers = [declared, chunked].map(async (outgoing) => {
      const [response] = await once(outgoing, 'response');
      expect({ status: response.statusCode, body: await json(response) }).toEqual(refusal(413, 'too_large'));
      outgoing.destroy();
    });
    await Promise.all(answers);
    expect(await tiller.rest('POST', path, { text: 'x'.repeat(3 * MAX_BODY_BYTES) })).toEqual(
      refusal(413, 'too_large'),
    );
  });

  test('outlives broken requests', async () => {
    const { host, port } = new URL(tiller.origin);
    const head = `host: ${host}\r\nauthorization: Bearer ${tiller.agentToken}\r\n`;
    for (const text of [
      'not http\r\n\r\n',
      `GET //[ HTTP/1.1\r\n${head}\r\n`,
      `OPTIONS * HTTP/1.1\r\n${head}\r\n`,
      'GET /health HTTP/1.0\r\n\r\n',
      `POST /mcp HTTP/1.1\r\n${head}content-length: 50\r\n\r\n{`,
      `GET /join HTTP/1.1\r\n${head}connection: upgrade\r\nupgrade: tiller-join/1\r\n\r\n{]\n`,
    ]) {
      const socket = connect(Number(port), '127.0.0.1');
      socket.write(text, () => socket.resetAndDestroy());
      await once(socket, 'close');
    }
    expect((await send('GET', '/health')).status).toBe(200);
    expect(tiller.logLines.filter((line) => line.includes('ERROR'))).toEqual([]);
  });
});

describe('REST', () => {
  test('a reply has its text beside its data and image', async () => {
    expect((await tiller.rest('POST', '/v1/tools/probe_echo', { text: 'ü' })).body).toEqual({
      text: 'ü',
      size: 1,
      image: { mimeType: 'image/png', base64: 'AAAA' },
    });
  });

  test("sessions are made, shown and closed, and an agent cannot reach the owner's", async () => {
    const { rest, ownerToken } = tiller;
    const { status, body } = await rest('POST', '/v1/sessions', undefined, ownerToken);
    const path = `/v1/sessions/${body.id}`;
    expect(status).toBe(201);
    expect(body.cdpUrl).toMatch(/^ws:\/\/127\.0\.0\.1:\d+\/.*\?token=\w+$/);
    expect((await rest('GET', path, undefined, ownerToken)).body.cdpUrl).toBe(body.cdpUrl);

    expect((await rest('GET', '/v1/sessions')).body.sessions).toEqual([]);
    expect(await rest('GET', path)).toEqual(refusal(404, 'not_found'));
    expect(await rest('DELETE', path)).toEqual(refusal(404, 'not_found'));
    expect(await rest('POST', '/v1/tools/probe_owner')).toEqual(refusal(403, 'forbidden'));

    expect((await rest('GET', '/v1/sessions', undefined, ownerToken)).body.sessions).toMatchObject([{ id: body.id }]);
    expect((await rest('DELETE', path, undefined, ownerToken)).body.closed).toBe(true);
    expect(await rest('GET', path, undefined, ownerToken)).toEqual(refusal(404, 'not_found'));
  });

  test('a client that leaves cancels its call', async () => {
    const outgoing = request(`${tiller.origin}/v1/tools/probe_wait`, { method: 'POST', headers: bearer() });
    outgoing.on('error', () => {}).end('{"label":"rest"}');
    await expect.poll(() => waits.started).toContain('rest');
    outgoing.destroy();
    await expect.poll(() => waits.aborted).toContain('rest');
  });
});

describe('tokens', () => {
  async function setUp() {
    const { options, host, dataDir, remove } = await runtimeSetUp();
    onTestFinished(remove);
    const tokensOf = async (token?: string) => {
      const runtime = await startRuntime({ ...options, token }, host);
      await Promise.all([runtime.close(), runtime.close()]);
      return { owner: runtime.ownerToken, agent: runtime.agentToken };
    };
    return { tokensOf, file: join(dataDir, 'tokens.json') };
  }

  test('runtimes that start at once agree, and so does a later one', async () => {
    const { tokensOf, file } = await setUp();
    const [first, ...others] = await Promise.all([tokensOf(), tokensOf(), tokensOf(), tokensOf()]);
    expect([...others, await tokensOf()]).toEqual([first, first, first, first]);
    expect(first.agent).not.toBe(first.owner);
    expect((await stat(file)).mode & 0o777).toBe(0o600);
  });

  test("a chosen token is not stored, and a new one changes the agent's", async () => {
    const { tokensOf, file } = await setUp();
    const first = await tokensOf('chosen-one');
    expect(await tokensOf('chosen-one')).toEqual({ owner: 'chosen-one', agent: first.agent });
    expect((await tokensOf('chosen-two')).agent).not.toBe(first.agent);
    expect(await readFile(file, 'utf8')).not.toContain('chosen');
  });

  test.each([
    ['{"version":2}', 'newer Tiller'],
    ['{"version":1,"ownerToken":""}', 'damaged'],
    ['', 'damaged'],
  ])('a file holding %j is refused and left alone', async (text, cause) => {
    const { tokensOf, file } = await setUp();
    await tokensOf();
    await writeFile(file, text);
    await expect(tokensOf()).rejects.toThrow(cause);
    expect(await readFile(file, 'utf8')).toBe(text);
  });
});

test("no page may reach this runtime's port, or another runtime's", async () => {
  const other = await startRuntime(tiller.options, tiller.host);
  onTestFinished(other.close);
  for (const { origin } of [tiller, other]) {
    await expect(admit(tiller.gate, origin)).rejects.toMatchObject({ code: 'blocked_by_policy' });
  }
});
