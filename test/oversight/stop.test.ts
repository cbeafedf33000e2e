import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { PERSON } from '../../src/protocol/caller';
import { startRuntime } from '../../src/runtime/runtime';
import { issueToken, listIssued } from '../../src/store/issuedTokens';
import { initialize } from '../oauth/handClient';
import { refOf, useAgent } from '../support/agent';
import { connectStdio } from '../support/mcpClient';
import { startTestRuntime } from '../support/runtime';
import { runTiller } from '../support/tillerProcess';

const agent = useAgent();
const NEVER = { steps: [{ action: 'wait', value: 'Never there', timeoutMs: 25_000 }] };

const asOwner = (path: string, input?: unknown) => agent.runtime.rest('POST', path, input, agent.runtime.ownerToken);
const stop = () => asOwner('/v1/stop');
const resume = () => asOwner('/v1/resume');
const tiller = (...args: string[]) => runTiller(args, { dataDir: agent.runtime.dataDir, cwd: agent.runtime.root });
const failureOf = (call: Promise<unknown>) => call.then(String, ({ message }: Error) => message);
const issue = (name: string, scopes: ('read' | 'act' | 'admin')[]) =>
  issueToken(agent.runtime.dataDir, { name, scopes });
const untilRunning = (count: number) =>
  expect
    .poll(() => agent.runtime.pipeline.activity.calls.after(0).filter(({ outcome }) => !outcome).length)
    .toBe(count);

afterEach(() => resume().then(({ status }) => expect(status).toBe(200)));

test('a stop ends running and queued calls on every face, and no later step runs', async () => {
  const { runtime, site } = agent;
  const button = refOf(await agent.open(`<button onclick="fetch('/pressed')">Press</button>`), 'Press');
  const click = { action: 'click', ref: button };
  const running = failureOf(agent.act(...NEVER.steps, click));
  await untilRunning(1);
  const queued = failureOf(agent.act(click));
  const silent = site.route('/silent', () => undefined);
  const quick = runtime.rest('POST', '/v1/markdown', { url: silent });
  const read = tiller('read', silent);
  await expect.poll(() => site.hits.filter((path) => path === '/silent').length, { timeout: 20_000 }).toBe(2);

  expect(await asOwner('/v1/stop', { reason: 'A body is ignored' })).toMatchObject({
    status: 200,
    body: { stopped: true },
  });
  expect([await running, await queued]).toEqual([
    expect.stringMatching(/^stopped: /),
    expect.stringMatching(/^stopped: /),
  ]);
  expect(await quick).toMatchObject({ status: 423, body: { error: { code: 'stopped' } } });
  expect(await read).toMatchObject({ code: 1, stderr: expect.stringMatching(/^stopped: /m) });
  await expect(agent.snapshot()).rejects.toThrow(/^stopped: A person has stopped all agents/);
  expect((await asOwner('/v1/tools/browser_snapshot')).status).toBe(423);

  await resume();
  expect(refOf(await agent.snapshot(), 'Press')).toBe(button);
  expect(site.hits).not.toContain('/pressed');
});

test('the person can look at the page during a stop, and no replay starts', async () => {
  await agent.open('<h1>Evidence</h1>');
  await stop();
  const { pipeline, sessions } = agent.runtime;
  const session = sessions.all.find(({ creator }) => creator.name === 'test client')!;
  const { data } = await pipeline.run(PERSON, 'panel_markdown', { session: session.id, tab: session.tabs[0].id });
  expect(data?.markdown).toContain('Evidence');
  await expect(pipeline.run(PERSON, 'panel_replay', { run: {}, secrets: {} })).rejects.toMatchObject({
    code: 'stopped',
  });
});

test('a stop cancels a crawl', async () => {
  const url = agent.site.page(`<a href="${agent.site.route('/stalls', () => undefined)}">On</a>`);
  const { body } = await agent.runtime.rest('POST', '/v1/crawl', { url, waitMs: 0 });
  await stop();
  await resume();
  expect((await agent.runtime.rest('GET', `/v1/crawl/${body.id}`)).body.state).toBe('cancelled');
});

test('a stop closes CDP sockets, and their address stays revoked', async () => {
  const { rest } = agent.runtime;
  const { body } = await rest('POST', '/v1/sessions', {});
  const socket = new WebSocket(body.cdpUrl);
  await once(socket, 'open');
  const refusalOf = async (url: string) => (await once(new WebSocket(url), 'error'))[0].message;
  await Promise.all([once(socket, 'close'), stop()]);
  expect(await refusalOf(body.cdpUrl)).toContain('423');
  await resume();
  expect(await refusalOf(body.cdpUrl)).toContain('401');
  const fresh = new WebSocket((await rest('GET', `/v1/sessions/${body.id}`)).body.cdpUrl);
  await once(fresh, 'open');
  await rest('DELETE', `/v1/sessions/${body.id}`);
});

test("a stop closes an MCP client's event stream, and keeps its session", async () => {
  const { origin, agentToken } = agent.runtime;
  const id = (await initialize(origin, agentToken)).headers.get('mcp-session-id')!;
  const headers = { authorization: `Bearer ${agentToken}`, accept: 'text/event-stream', 'mcp-session-id': id };
  const open = (method = 'GET') => fetch(`${origin}/mcp`, { method, headers });
  const stream = await open();
  expect(stream.status).toBe(200);
  await Promise.all([stream.text(), stop()]);
  expect((await open()).status).toBe(405);
  await resume();
  expect([(await open()).status, (await open('DELETE')).status]).toEqual([200, 200]);
});

test('tiller stop cuts off a joined agent, which has its tab back after tiller resume', async () => {
  const { dataDir, root, sessions } = agent.runtime;
  const joined = await connectStdio({ dataDir, cwd: root });
  const joins = () => joined.stderr().match(/Joined the runtime/g)?.length;
  await joined.call('browser_navigate', { url: agent.site.page('<h1>Still here</h1>') });
  const waiting = failureOf(joined.call('browser_act', NEVER));
  await untilRunning(1);
  expect(await tiller('stop')).toMatchObject({ code: 0, stdout: expect.stringContaining('is stopped') });
  expect(await waiting).toMatch(/^stopped: /);
  await expect(joined.call('browser_snapshot')).rejects.toThrow(/^stopped: /);

  expect((await tiller('resume')).stdout).toBe('Agents may work again.\n');
  const snapshot = await joined.call('browser_snapshot');
  expect(snapshot).toContain('Still here');
  expect(snapshot).not.toContain('restarted');
  await expect.poll(joins).toBe(2);
  await joined.close();
  await expect.poll(() => sessions.all.filter(({ creator }) => creator.name === 'test client').length).toBe(1);
});

test('only admin stops, only the owner resumes, and issued tokens stay revoked', async () => {
  const { rest, dataDir } = agent.runtime;
  const [reader, admin] = [await issue('reader', ['read']), await issue('watchdog', ['admin'])];
  expect((await rest('POST', '/v1/stop')).status).toBe(403);
  expect((await rest('POST', '/v1/stop', {}, 'wrong')).status).toBe(401);
  expect((await rest('GET', '/v1/whoami', undefined, reader)).status).toBe(200);
  expect((await rest('POST', '/v1/stop', {}, admin)).status).toBe(200);
  expect(listIssued(dataDir)).toEqual([]);

  const later = await issue('later', ['admin']);
  expect((await rest('POST', '/v1/resume', {}, later)).status).toBe(403);
  expect((await rest('POST', '/v1/resume')).status).toBe(403);
  await expect(agent.call('resume_agents')).rejects.toThrow(/^forbidden: /);
  expect((await rest('GET', '/v1/whoami')).status).toBe(423);
  await resume();
  const statusOf = async (token: string) => (await rest('GET', '/v1/whoami', undefined, token)).status;
  expect(await Promise.all([reader, admin, later].map(statusOf))).toEqual([401, 401, 200]);
});

test('a stop holds for a runtime that starts later', async () => {
  await stop();
  const next = await startRuntime(agent.runtime.options, agent.runtime.host);
  onTestFinished(() => next.close());
  const whoami = () => fetch(`${next.origin}/v1/whoami`, { headers: { authorization: `Bearer ${next.agentToken}` } });
  expect((await whoami()).status).toBe(423);
  await resume();
  expect((await whoami()).status).toBe(200);
});

test.each([
  ['empty', (file: string) => writeFile(file, '')],
  ['of a newer Tiller', (file: string) => writeFile(file, '{"version":2}')],
  ['a folder', (file: string) => mkdir(file)],
])('a stop file that is %s is a stop', async (_kind, make) => {
  const { rest, dataDir } = agent.runtime;
  await issue('early', ['read']);
  await make(join(dataDir, 'stop.json'));
  expect((await rest('GET', '/v1/whoami')).status).toBe(423);
  await resume();
  expect([existsSync(join(dataDir, 'stop.json')), listIssued(dataDir)]).toEqual([false, []]);
});

test('neither a broken policy nor a broken audit log holds a stop back', async () => {
  const policyFile = join(agent.runtime.root, 'policy.json');
  await writeFile(policyFile, '{ "version": 1 }');
  const broken = await startTestRuntime({ policyFile });
  onTestFinished(broken.close);
  await writeFile(policyFile, '{ not JSON');
  await rm(join(broken.dataDir, 'audit.ndjson'), { force: true });
  await mkdir(join(broken.dataDir, 'audit.ndjson'));
  expect((await broken.rest('POST', '/v1/stop', {}, broken.ownerToken)).status).toBe(200);
  expect(broken.killSwitch.state).toMatchObject({ by: 'REST (owner)' });
});

test('tiller stop has stopped agents before it reads its options, in the folder that those would name', async () => {
  const { dataDir, root, folder } = agent.runtime;
  const isStopped = (dir: string) => existsSync(join(dir, 'stop.json'));
  const broken = await runTiller(['stop'], { dataDir, cwd: root, env: { TILLER_PORT: 'none' } });
  expect([broken.code, isStopped(dataDir)]).toEqual([1, true]);
  await resume();

  const [flagged, configured, home] = ['flagged', 'configured', 'home'].map((name) => join(folder, name));
  await tiller('stop', `--data-dir=${flagged}`);
  await mkdir(join(home, 'tiller'), { recursive: true });
  await writeFile(join(home, 'tiller/tiller.config.json'), JSON.stringify({ dataDir: configured }));
  const env = { TILLER_DATA_DIR: undefined, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };
  await runTiller(['stop'], { dataDir, cwd: root, env });
  expect([flagged, configured, dataDir, join(home, 'tiller')].map(isStopped)).toEqual([true, true, false, false]);
});
