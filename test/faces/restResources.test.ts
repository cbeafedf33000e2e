import { connect } from 'node:net';
import { once } from 'node:events';
import { validate } from '@readme/openapi-parser';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { refOf } from '../support/agent';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { startSite } from '../support/site';
import { openApiClient } from './openApiClient';

let tiller: TestRuntime;
let site: Awaited<ReturnType<typeof startSite>>;
let api: Awaited<ReturnType<typeof openApiClient>>;

beforeAll(async () => {
  site = await startSite();
  tiller = await startTestRuntime({ metrics: true, searxngUrl: site.origin });
  api = await openApiClient(tiller);
});
afterAll(async () => {
  site.close();
  await tiller.close();
});

const withToken = (token: string) => ({ headers: { authorization: `Bearer ${token}` } });

test('the OpenAPI document is valid, and has every tool and none of the panel', async () => {
  expect(await validate(structuredClone(api.document))).toMatchObject({ valid: true, warnings: [] });
  const paths = Object.keys(api.document.paths).filter((path) => path.startsWith('/v1/tools/'));
  const tools = tiller.pipeline.commands.filter(({ name }) => name.startsWith('browser_'));
  expect(paths).toEqual(tools.map(({ name }) => `/v1/tools/${name}`));
  expect(tools.filter(({ output }) => !output).map(({ name }) => name)).toEqual([]);
  expect(JSON.stringify(api.document)).not.toContain('panel_');
  await api.send('GET', '/health');
});

test('sessions and tabs are resources, with evaluate and logs by cursor', async () => {
  const url = site.page('<title>Log</title><button onclick="console.warn(`Pressed`)">Press</button>');
  const made = await api.send('POST', '/v1/sessions', {});
  expect(made.status).toBe(201);
  const session = `/v1/sessions/${made.body.id}`;
  const opened = await api.send('POST', `${session}/tabs`, { url: site.page('First') });
  expect(opened).toMatchObject({ status: 201, body: { tab: 't2', content: 'First' } });
  const tab = `${session}/tabs/t2`;
  // As a script asks whose variable is unset.
  expect((await fetch(`${tiller.origin}/v1/sessions//tabs`, withToken(tiller.agentToken))).status).toBe(404);
  expect((await api.send('POST', `${tab}/navigate`, { url })).body).toMatchObject({ status: 200, title: 'Log' });
  const evaluated = await api.send('POST', `${tab}/evaluate`, { expression: 'console.log("One"), ({ sum: 1 + 1 })' });
  expect(evaluated.body.value).toEqual({ sum: 2 });

  const first = (await api.send('GET', `${tab}/console?find=One`)).body;
  expect(first.messages).toMatchObject([{ text: 'One' }]);
  const ref = refOf((await api.send('GET', `${tab}?mode=interactive&maxChars=500`)).body.content, 'Press');
  await api.send('POST', `${tab}/act`, { steps: [{ action: 'click', ref }] });
  const newer = (await api.send('GET', `${tab}/console?after=${first.lastId}&level=warning&find=Press`)).body;
  expect(newer.messages).toMatchObject([{ text: 'Pressed' }]);
  const { requests } = (await api.send('GET', `${tab}/network?type=document&status=200`)).body;
  expect((await api.send('GET', `${tab}/network/${requests.at(-1).id}`)).body.request.url).toBe(url);
  expect((await api.send('GET', `${tab}/downloads`)).body.downloads).toEqual([]);
  expect((await api.send('GET', `${tab}/console?after=soon`)).body.error.message).toContain('after');

  expect((await api.send('GET', '/v1/whoami')).body).toMatchObject({
    name: 'agent',
    isOwner: false,
    sessions: [made.body.id],
  });
  expect((await api.send('GET', `${session}/tabs`)).body.tabs).toHaveLength(2);
  expect((await api.send('DELETE', tab)).body.tabs).toHaveLength(1);
  expect((await api.send('GET', tab)).status).toBe(410);
  expect((await api.send('GET', `${session}/tabs/t9`)).status).toBe(404);
  expect((await api.send('GET', '/v1/sessions')).body.sessions).toHaveLength(1);
  expect((await api.send('GET', session)).body.cdpUrl).toContain('?token=');
  expect((await api.send('DELETE', session)).body.closed).toBe(true);
  expect((await api.send('GET', `${session}/tabs`)).status).toBe(404);
  expect(api.unused(/^\/v1\/(sessions|whoami)/)).toEqual([]);
});

test.each([
  ['{"url": example.com}', 'line 1, column 9, at or after "url"'],
  [
    '{\n  "steps": [{ "action": "click", "value": "s3cret" "ref": "e1" }]\n}',
    'line 2, column 52, at or after "steps[0].value"',
  ],
  ['url=example.com', 'line 1, column 1.'],
  ['['.repeat(1_000_000), 'not valid JSON'],
  ['["example.com"]', 'must be a JSON object'],
  ['{"url": ["a"]}', 'url: '],
  ['{"url": "about:blank", "waitUntil": "later"}', 'waitUntil: '],
  ['{"uri": "about:blank"}', '"uri"'],
])('a bad body is refused by its field (%#)', async (body, cause) => {
  const response = await fetch(`${tiller.origin}/v1/markdown`, {
    method: 'POST',
    body,
    ...withToken(tiller.agentToken),
  });
  const { error } = await response.json();
  expect([response.status, error.code]).toEqual([400, 'invalid_input']);
  expect(error.message).toContain(cause);
  expect(error.message).not.toContain('s3cret');
});

test('a body past the limit is refused before it is sent', async () => {
  const socket = connect(Number(new URL(tiller.origin).port), '127.0.0.1');
  const head = ['POST /v1/markdown HTTP/1.1', 'host: localhost', `authorization: Bearer ${tiller.agentToken}`];
  socket.write(`${[...head, 'content-length: 999999999'].join('\r\n')}\r\n\r\n{`);
  expect(String((await once(socket, 'data'))[0])).toMatch(/^HTTP\/1.1 413 [^]*The request body is over the limit/);
  socket.destroy();
});

test("metrics count calls and sessions for the owner, and hold nothing of a page's", async () => {
  await api.send('POST', '/v1/tools/browser_navigate', { url: site.page('Counted') });
  await api.send('POST', '/v1/tools/browser_act', { steps: [{ action: 'click', ref: 'e999' }] });
  const text = await (await fetch(`${tiller.origin}/metrics`, withToken(tiller.ownerToken))).text();
  expect(text).toMatch(/^tiller_calls_total\{command="browser_navigate",outcome="ok".*\} 2$/m);
  expect(text).toMatch(/^tiller_calls_total\{command="browser_act",outcome="\w+_\w+".*\} 1$/m);
  expect(text).toMatch(/^tiller_call_duration_seconds_count\{command="browser_navigate".*\} 2$/m);
  expect(text).toMatch(/^tiller_sessions(\{.*\})? 1$/m);
  expect(text).toMatch(/^tiller_sessions_opened_total(\{.*\})? 2$/m);
  expect(text).not.toContain('127.0.0.1');
  expect((await fetch(`${tiller.origin}/metrics`, withToken(tiller.agentToken))).status).toBe(403);
  expect((await fetch(`${tiller.origin}/metrics`)).status).toBe(401);
});

test('search, research and a crawl have routes of their own', async () => {
  const url = site.page('<title>Tides</title><main><h1>Tides</h1><p>The ebb runs hardest off the point.</main>');
  site.route('/search', (_request, response) => response.end(JSON.stringify({ results: [{ url, title: 'Tides' }] })));
  expect((await api.send('POST', '/v1/search', { query: 'ebb' })).body.results).toMatchObject([{ url, rank: 1 }]);
  expect((await api.send('POST', '/v1/research', { query: 'ebb' })).body.chunks).toMatchObject([{ heading: 'Tides' }]);

  const started = await api.send('POST', '/v1/crawl', { url, maxPages: 1, sitemaps: false });
  expect(started).toMatchObject({ status: 202, body: { state: 'running' } });
  const crawl = `/v1/crawl/${started.body.id}`;
  const { state, pages } = (await api.send('GET', `${crawl}?waitMs=40000`)).body;
  expect([state, pages[0].markdown]).toEqual(['completed', expect.stringContaining('The ebb runs')]);
  expect((await api.send('GET', `${crawl}?list=true`)).body.pages[0].markdown).toBeUndefined();
  expect((await api.send('DELETE', crawl)).body.pageCount).toBe(1);
  expect((await api.send('GET', '/v1/crawl/c0')).status).toBe(404);
  expect(api.unused(/^\/v1\/(search|research|crawl)/)).toEqual([]);
});
