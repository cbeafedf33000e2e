import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import WebSocket from 'ws';
import { MAX_NESTING } from '../../src/commands/callLimits';
import { COMMANDS } from '../../src/commands/registry';
import { socketProtocols } from '../../src/protocol/uiWire';
import { damaged, runs } from '../properties/check';
import { connectHttp } from '../support/mcpClient';
import { runtimeSetUp } from '../support/runtime';
import { startServe } from '../support/served';

// One real process, with a small heap. It has no browser and denies every domain, so no case can lead anywhere.
let tiller: Awaited<ReturnType<typeof startServe>>;
let place: Awaited<ReturnType<typeof runtimeSetUp>>;

const bounded = (count: number) => ({ ...runs(count), interruptAfterTimeLimit: 20_000 });
const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);

beforeAll(async () => {
  place = await runtimeSetUp();
  const env = {
    NODE_OPTIONS: '--max-old-space-size=256',
    TILLER_EXECUTABLE_PATH: join(place.folder, 'no-browser'),
    TILLER_DENY_DOMAINS: '*',
  };
  tiller = await startServe(['--proxy', '--oauth', '--bridge'], { dataDir: place.dataDir, cwd: place.root, env });
});

afterEach(async () => {
  expect((await tiller.send('GET', '/health')).status).toBe(200);
  expect(tiller.output.stderr.split('\n').filter((line) => line.includes('ERROR'))).toEqual([]);
});

afterAll(() => tiller.close().finally(place.remove));

describe('input past a limit is refused', () => {
  test.each([
    ['size', `{"steps":"${'x'.repeat(5_000_000)}"}`, /too_large.*limit of 4194304 bytes/],
    ['nesting', `{"steps":${nested(MAX_NESTING)}}`, /too_large.*200 levels/],
    ['nesting, by far', `{"steps":${nested(1_000_000)}}`, /too_large.*200 levels/],
    ['steps', JSON.stringify({ steps: Array(201).fill({ action: 'wait' }) }), /invalid_input.*steps.*200/],
    ['steps, by far', JSON.stringify({ steps: Array(1_000_000).fill({}) }), /too_large.*values/],
    ['wrong steps', JSON.stringify({ steps: Array(90_000).fill({}) }), /invalid_input.*steps/],
    ['reply size', JSON.stringify({ steps: [{ action: 'wait' }], maxChars: 1e9 }), /invalid_input.*maxChars/],
  ])('%s', async (_limit, body, refusal) => {
    expect((await tiller.tool('browser_act', body)).text).toMatch(refusal);
  });

  test('nesting, over MCP', async () => {
    const mcp = await connectHttp(tiller.origin, tiller.token);
    const response = await fetch(`${tiller.origin}/mcp`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${tiller.token}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        'mcp-session-id': mcp.transport.sessionId,
      },
      body: `{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{"name":"browser_act","arguments":{"steps":${nested(1e5)}}}}`,
    });
    expect(await response.text()).toMatch(/too_large.*200 levels/);
    await mcp.close();
  });
});

describe('nothing ends the process, or fails unexpectedly', () => {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('', 'e1', 't1', 'list', 'a.test', -1, 1e21));

  test('any input to any tool', async () => {
    const tools = COMMANDS.filter(({ name }) => !/stop|resume/.test(name));
    const calls = tools.map(({ name, input }) => {
      const fields = Object.entries(input.shape).map(([field, schema]) => {
        const choices = (schema.unwrap?.() ?? schema).options?.filter((choice) => typeof choice === 'string');
        return [field, choices?.length ? fc.constantFrom(...choices) : fc.option(value, { nil: undefined, freq: 2 })];
      });
      return fc.tuple(fc.constant(name), fc.record(Object.fromEntries(fields), { requiredKeys: [] }));
    });
    const property = fc.asyncProperty(fc.oneof(...calls), async ([name, input]) => {
      expect((await tiller.tool(name, input)).text).not.toContain('"internal"');
    });
    await fc.assert(property, bounded(400));
  });

  test('any bytes on the port', async () => {
    const { host, port } = new URL(tiller.origin);
    const head = `host: ${host}\r\nauthorization: Bearer ${tiller.token}\r\n`;
    const post = (path: string, body: string, type = 'application/json') =>
      `POST ${path} HTTP/1.1\r\n${head}accept: application/json, text/event-stream\r\n` +
      `content-type: ${type}\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
    const upgrade = (path: string, protocol = 'websocket') =>
      `GET ${path} HTTP/1.1\r\n${head}connection: upgrade\r\nupgrade: ${protocol}\r\nsec-websocket-version: 13\r\n` +
      `sec-websocket-key: ${'A'.repeat(22)}==\r\n\r\n{"jsonrpc":"2.0","id":1,"method":"ping"}\n`;
    const proxied = `proxy-authorization: Bearer ${tiller.token}\r\nx-tiller-timeout: 20s\r\n\r\n`;
    const samples = [
      ...[
        '/v1/sessions/s1/tabs/t1/console?cursor=1',
        '/dashboard/main.js',
        '/json/version',
        '/authorize?client_id=a',
      ].map((path) => `GET ${path} HTTP/1.1\r\n${head}\r\n`),
      post('/mcp', '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"browser_page"}}'),
      post('/v1/markdown', '{"url":"http://a.test/"}'),
      post('/wd/hub/session', '{"capabilities":{"alwaysMatch":{"timeouts":{"script":1}},"firstMatch":[{}]}}'),
      post('/register', '{"redirect_uris":["http://127.0.0.1/back"],"client_name":"A"}'),
      post('/token', 'grant_type=authorization_code&code=a&client_id=b', 'application/x-www-form-urlencoded'),
      ...['/cdp/s1', '/bridge', '/dashboard/socket'].map((path) => upgrade(path)),
      upgrade('/join', 'tiller-join/1'),
      `GET http://a.test/ HTTP/1.1\r\nhost: a.test\r\n${proxied}`,
      `CONNECT a.test:443 HTTP/1.1\r\nhost: a.test\r\n${proxied}`,
    ];
    const bytes = fc.oneof(fc.uint8Array({ maxLength: 200 }), ...samples.map(damaged));
    const property = fc.asyncProperty(bytes, fc.boolean(), async (sent, resets) => {
      const socket = connect(Number(port), '127.0.0.1').on('error', () => undefined);
      const closed = new Promise((resolve) => socket.once('close', resolve));
      socket.setTimeout(30, () => socket.end()).on('data', () => socket.destroy());
      socket.on('finish', () => socket.destroy());
      socket.write(sent, () => resets && socket.resetAndDestroy());
      await closed;
    });
    await fc.assert(property, bounded(400));
  });

  test("any message on the dashboard's socket", async () => {
    const socket = new WebSocket(
      `${tiller.origin.replace('http', 'ws')}/dashboard/socket`,
      socketProtocols(tiller.token),
    );
    await once(socket, 'open');
    const type = fc.constantFrom('ready', 'visible', 'watch', 'picture', 'input', 'openFeed', 'feedShown', 'call');
    const view = fc.record({ view: fc.constantFrom('activity', 'audit', 'snapshot') });
    const fields = { type, id: fc.nat(3), command: value, input: value, source: fc.oneof(view, value), target: value };
    const messages = fc.oneof(value, fc.record(fields, { requiredKeys: ['type'] }));
    for (const message of fc.sample(messages, runs(500))) socket.send(JSON.stringify(message));
    socket.send(nested(100_000));
    socket.send(Buffer.from([0xff, 0]));
    socket.close();
    await once(socket, 'close');
  });
});
