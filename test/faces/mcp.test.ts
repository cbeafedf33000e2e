import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { INSTRUCTIONS } from '../../src/commands/instructions';
import { MAX_BODY_BYTES } from '../../src/faces/http/json';
import { MAX_MCP_SESSIONS } from '../../src/faces/mcp/mcpHttpFace';
import { VERSION } from '../../src/protocol/version';
import { connectHttp, connectStdio } from '../support/mcpClient';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { CLI, cliEnv } from '../support/tillerProcess';
import { addProbeCommands, waits } from './probeCommands';

let tiller: TestRuntime;
beforeAll(async () => {
  addProbeCommands();
  tiller = await startTestRuntime();
});
afterAll(() => tiller.close());

const overHttp = () => connectHttp(tiller.origin, tiller.agentToken);
const joined = (args?: string[]) => connectStdio({ dataDir: tiller.dataDir, cwd: tiller.root, args });

// First, so that no other client's timers count.
test('a session that its client has ended leaves no timer to keep it in memory', async () => {
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  const mcp = await connectHttp(tiller.origin, tiller.agentToken);
  await mcp.client.listTools();
  await mcp.close();
  // By the answer to a later request, the server has seen the last one close.
  await tiller.rest('GET', '/v1/whoami');
  const waitsForClient = (index: number) => [30_000, 3_600_000].includes(timers.mock.calls[index][1]);
  const waiting = () => timers.mock.results.filter(({ value }, index) => waitsForClient(index) && !value._destroyed);
  await expect.poll(() => waiting().length).toBe(0);
});

describe.each([
  ['Streamable HTTP', overHttp],
  ['a joined tiller mcp', joined],
])('over %s', (label, connect) => {
  let mcp: Awaited<ReturnType<typeof connect>>;
  beforeAll(async () => {
    mcp = await connect();
  });
  afterAll(() => mcp.close());

  test("lists the agents' tools, with annotations and instructions", async () => {
    const { tools } = await mcp.client.listTools();
    const annotations = Object.fromEntries(tools.map((tool) => [tool.name, tool.annotations]));
    expect(annotations.probe_echo).toEqual({ title: 'Probe', readOnlyHint: true });
    expect(annotations.browser_session).toEqual({ title: 'Sessions', destructiveHint: false });
    expect(annotations).not.toHaveProperty('probe_owner');
    expect(mcp.client.getInstructions()).toBe(INSTRUCTIONS);
  });

  test('a reply is one text part and its image', async () => {
    const text = 'a\nb\u2028😀'.repeat(50_000);
    expect(await mcp.result('probe_echo', { text })).toEqual({
      content: [
        { type: 'text', text },
        { type: 'image', mimeType: 'image/png', data: 'AAAA' },
      ],
    });
  });

  test('errors are results that start with their code', async () => {
    await expect(mcp.call('probe_echo', { text: [1] })).rejects.toThrow(/^invalid_input: .*text/);
    await expect(mcp.call('no_such_tool')).rejects.toThrow(/^not_found: /);
    await expect(mcp.call('probe_owner')).rejects.toThrow(/^forbidden: /);
    await expect(mcp.call('probe_echo', { text: 'x'.repeat(MAX_BODY_BYTES) })).rejects.toThrow('too_large');
    expect(await mcp.call('probe_echo', { text: 'still here' })).toBe('still here');
  });

  test('progress reaches the client, and cancelling reaches the command', async () => {
    const controller = new AbortController();
    const seen: unknown[] = [];
    const options = { signal: controller.signal, onprogress: (progress: unknown) => seen.push(progress) };
    const call = mcp.client.callTool({ name: 'probe_wait', arguments: { label } }, undefined, options);
    await expect
      .poll(() => seen)
      .toEqual([
        { progress: 1, message: 'one' },
        { progress: 2, message: 'two' },
      ]);
    controller.abort();
    await expect(call).rejects.toThrow();
    await expect.poll(() => waits.aborted).toContain(label);
  });

  test('each connection has a default session of its own, which ends with it', async () => {
    const other = await connect();
    await other.call('browser_session', { action: 'info' });
    expect(await mcp.call('browser_session', { action: 'close' })).toBe('You have no session to close.');
    const { contents } = await other.client.readResource({ uri: 'tiller://status' });
    expect(JSON.parse((contents[0] as { text: string }).text)).toMatchObject({
      version: VERSION,
      sessions: [{ id: tiller.sessions.all[0].id, createdBy: 'test client' }],
    });
    await other.close();
    await expect.poll(() => tiller.sessions.all).toEqual([]);
  });
});

test('--tools core lists the core tools, and the rest stay callable', async () => {
  const mcp = await joined(['--tools', 'core']);
  onTestFinished(mcp.close);
  const core = tiller.pipeline.tools.filter((tool) => tool.core).map(({ name }) => name);
  expect((await mcp.client.listTools()).tools.map(({ name }) => name)).toEqual(core);
  await expect(mcp.call('probe_wait', {})).rejects.toThrow(/^invalid_input/);
});

test.each(['HTTP', 'stdio'])('the 2.x client works over %s', async (kind) => {
  const client = new Client({ name: 'newer client', version: '2.0.0' });
  const requestInit = { headers: { authorization: `Bearer ${tiller.ownerToken}` } };
  const env = cliEnv(tiller.dataDir) as Record<string, string>;
  await client.connect(
    kind === 'HTTP'
      ? new StreamableHTTPClientTransport(new URL('/mcp', tiller.origin), { requestInit })
      : new StdioClientTransport({
          command: process.execPath,
          args: [CLI, 'mcp'],
          cwd: tiller.folder,
          env,
          stderr: 'ignore',
        }),
  );
  onTestFinished(() => client.close());
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('browser_session');
  expect((await client.listResources()).resources).toMatchObject([{ uri: 'tiller://status' }]);
  expect(await client.callTool({ name: 'browser_session', arguments: { action: 'list' } })).toMatchObject({
    content: [{ text: 'No sessions are open.' }],
  });
});

describe('HTTP sessions', () => {
  async function post(message: object, id?: string | null, token = tiller.agentToken) {
    const headers = {
      authorization: `Bearer ${token}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...(id && { 'mcp-session-id': id }),
    };
    return fetch(`${tiller.origin}/mcp`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ jsonrpc: '2.0', ...message }),
    });
  }
  async function initialize() {
    const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bare', version: '1' } };
    const response = await post({ id: 1, method: 'initialize', params });
    await response.text();
    return response.headers.get('mcp-session-id');
  }
  const ping = async (id: string | null, token?: string) => (await post({ id: 2, method: 'ping' }, id, token)).status;

  test('belong to the token that made them', async () => {
    const id = await initialize();
    expect([await ping(id), await ping(id, tiller.ownerToken), await ping(null)]).toEqual([200, 404, 400]);
  });

  test("a cancelled call's response ends", async () => {
    const id = await initialize();
    const params = { name: 'probe_wait', arguments: { label: 'bare' } };
    const response = await post({ id: 5, method: 'tools/call', params }, id);
    await post({ method: 'notifications/cancelled', params: { requestId: 5 } }, id);
    expect(await response.text()).not.toContain('result');
  });

  test('a client that leaves without a word loses its browser', async () => {
    const mcp = await overHttp();
    await mcp.call('browser_session', { action: 'info' });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    await mcp.client.close();
    const sessionsLater = () => {
      vi.advanceTimersByTime(30_000);
      return tiller.sessions.all;
    };
    // Sixty tries make half an hour, so the hour after which any silent client is dropped is never reached.
    await vi.waitFor(() => expect(sessionsLater()).toEqual([]), { timeout: 15_000, interval: 250 });
  });

  test('unused ones make room for new ones', async () => {
    const oldest = await initialize();
    const listening = await overHttp();
    onTestFinished(listening.close);
    for (let count = 0; count < MAX_MCP_SESSIONS; count++) await initialize();
    expect(await ping(oldest)).toBe(404);
    expect(await listening.call('probe_echo', { text: 'kept' })).toBe('kept');
  });
});
