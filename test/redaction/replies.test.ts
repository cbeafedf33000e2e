import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PERSON } from '../../src/protocol/caller';
import { issueToken } from '../../src/store/issuedTokens';
import { pageText, refOf, useAgent } from '../support/agent';
import { CARD, CARD_DIGITS, GITHUB, JWT } from './samples';

const agent = useAgent();

const LEAK = /4242.?4242|a1B2c3|VwXyZ|hunter2|opaque/;
const HASH = 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855';
const ACCOUNT = `<title>Key ${GITHUB}</title><h1>Account</h1>
  <p>Card <b>4242</b> <b>4242</b> <b>4242</b> <b>4242</b></p><p>Token ${GITHUB}</p>
  <p>Order 5555555555554444, build ${HASH}, ann@example.com</p>
  <table><tr><th>Card<tr><td>${CARD}</table><a href="/in?access_token=opaque1">Continue</a>
  <form><label>Number <input value="${CARD_DIGITS}"></label><label>API key <input value="opaque2-0123456789abcdef"></label>
  <input type="password" aria-label="Password" value="hunter2"></form>`;

/** The text and the structured data of a reply. */
async function whole(tool: string, input: Record<string, unknown> = {}, token?: string) {
  const { body } = await agent.runtime.rest('POST', `/v1/tools/browser_${tool}`, input, token);
  return { ...body, all: JSON.stringify(body) };
}

test('a snapshot is masked, says so, and keeps what is no secret', async () => {
  const snapshot = await agent.open(ACCOUNT);
  expect(snapshot).not.toMatch(LEAK);
  expect(snapshot).toContain('Sensitive values show as [redacted].');
  expect(pageText(snapshot)).toContain('Card [redacted]\nToken [redacted]');
  expect(snapshot).toContain(`Order 5555555555554444, build ${HASH}, ann@example.com`);
});

test('a masked value cannot be guessed by searching for it', async () => {
  await agent.open(ACCOUNT);
  expect(await agent.snapshot({ find: 'ghp_a1' })).not.toContain('Token');
  await expect(agent.act({ action: 'hover', text: 'Token ghp_a1', timeoutMs: 100 })).rejects.toThrow(/^not_found/);
  await agent.act({ action: 'hover', text: 'Token' });
});

test('each format of extraction is masked', async () => {
  await whole('navigate', { url: agent.site.page(ACCOUNT) });
  for (const format of ['markdown', 'text', 'html', 'links', 'tables', 'forms', 'metadata']) {
    const { all } = await whole('extract', { format, fullPage: true });
    expect.soft(all, format).toContain('[redacted]');
    expect.soft(all, format).not.toMatch(LEAK);
  }
});

test('no page of a long reply holds a part of a value', async () => {
  await agent.open('<h1>Long</h1>');
  const expression = `Array.from({ length: 40 }, (_, n) => '.'.repeat(n) + ',${CARD},${GITHUB},').join('')`;
  let reply = await agent.call('browser_evaluate', { expression, maxChars: 500 });
  const pages = [pageText(reply)];
  for (let cursor; (cursor = /cursor "(.+?)"/.exec(reply)?.[1]); pages.push(pageText(reply))) {
    reply = await agent.call('browser_evaluate', { cursor, maxChars: 500 });
  }
  expect(pages.length).toBeGreaterThan(3);
  expect(pages.join('').replace(/[.,"]|\[redacted\]/g, '')).toBe('');
});

test('a name that is cut short holds no start of a value', async () => {
  const leads = Array.from({ length: 10 }, (_, n) => 'word '.repeat(14 + n));
  const image = (text: string) => `<p><img src="data:," width="20" height="20" alt="${text}">`;
  const snapshot = await agent.open(leads.map((lead) => image(lead + CARD) + image(lead + GITHUB)).join(''));
  expect(snapshot).toContain('[redacted]…');
  expect(snapshot).not.toMatch(LEAK);
});

test('errors and script results are masked', async () => {
  const thrown = await whole('evaluate', { expression: `throw new Error('Declined: ${CARD}')` });
  expect(thrown.all).toContain('Declined: [redacted]');
  const { value, result } = await whole('evaluate', {
    expression: `({ n: ${CARD_DIGITS}, password: 'hunter2', ok: 1 })`,
  });
  expect(value).toEqual({ n: '[redacted]', password: '[redacted]', ok: 1 });
  expect(JSON.parse(result)).toEqual(value);
});

test('logs, requests and a HAR file are masked, and a replay still sends the real values', async () => {
  const heard: unknown[] = [];
  agent.site.route('/api', (request, response) => {
    heard.push(request.headers.authorization);
    response.writeHead(200, { 'set-cookie': 'sid=opaque3; Path=/' }).end(JSON.stringify({ jwt: JWT }));
  });
  const { session, tab } = await whole('navigate', { url: agent.site.page('<h1>App</h1>') });
  const init = { method: 'POST', headers: { authorization: 'Bearer opaque4' }, body: 'user=ann&password=hunter2' };
  const logging = `console.log({ long: '${JWT}${'x'.repeat(60)}VwXyZ' }, '${CARD}')`;
  await whole('evaluate', {
    expression: `${logging}; await (await fetch('/api?api_key=opaque5', ${JSON.stringify(init)})).text()`,
  });

  const list = await whole('inspect', { kind: 'network', find: '/api' });
  const { id } = list.requests[0];
  const request = await whole('inspect', { kind: 'network', id });
  expect(request.text).toMatch(
    /authorization: Bearer \[redacted\][^]*user=ann&password=\[redacted\][^]*sid=\[redacted\]; Path/i,
  );
  const replies = [list, request, await whole('inspect', { kind: 'console' }), await whole('fetch', { id })];
  for (const { all } of replies) expect(all).toContain('[redacted]');
  for (const { all } of replies) expect(all).not.toMatch(LEAK);
  expect(heard).toEqual(['Bearer opaque4', 'Bearer opaque4']);

  const har = async (withCredentials: boolean) => {
    const input = { session, tab, ids: [id], withBodies: true, withCredentials };
    return String((await agent.runtime.pipeline.run(PERSON, 'panel_har', input)).data?.har);
  };
  expect(await har(false)).not.toMatch(LEAK);
  expect(await har(true)).toContain(JWT);
});

test('a crawl and a quick action are masked', async () => {
  const url = agent.site.page(ACCOUNT);
  const { id } = await whole('crawl', { url: `${url}?access_token=opaque6`, maxPages: 1 });
  const crawled = await whole('crawl', { action: 'status', id, waitMs: 20_000 });
  const { body } = await agent.runtime.rest('POST', '/v1/content', { url });
  for (const text of [crawled.all, JSON.stringify(body)]) {
    expect(text).toContain('Token [redacted]');
    expect(text).not.toMatch(LEAK);
  }
});

test('a card is entered whole, and its record has a placeholder', async () => {
  const snapshot = await agent.open('<input aria-label="Number" oninput="document.title = value.length">');
  expect(await agent.act({ action: 'fill', ref: refOf(snapshot, 'Number'), value: CARD })).not.toMatch(LEAK);
  expect(pageText(await agent.call('browser_evaluate', { expression: 'document.title' }))).toBe('"19"');
  await agent.call('browser_trace', { action: 'export', path: 'run.json' });
  const saved = await readFile(join(agent.runtime.root, 'run.json'), 'utf8');
  expect(saved).toContain('Number');
  expect(saved).not.toMatch(LEAK);
});

test('only an export has exact storage, and it needs its scope', async () => {
  const url = agent.site.page(`<script>localStorage.jwt = '${JWT}'; localStorage.theme = 'dark'</script>`);
  await whole('navigate', { url });
  const listed = await whole('storage', { action: 'get', kind: 'local' });
  expect(listed.text).toContain('"jwt": "[redacted]"');
  expect(listed.text).toContain('"theme": "dark"');
  const exported = await whole('storage', { action: 'export' });
  expect(exported.text).toContain(JWT);
  expect(JSON.stringify(exported.state)).toContain(JWT);

  const token = await issueToken(agent.runtime.dataDir, { name: 'plain', scopes: ['read', 'act'] });
  await whole('navigate', { url }, token);
  expect((await whole('storage', { action: 'export' }, token)).error.code).toBe('forbidden');
  expect((await whole('storage', { action: 'get', kind: 'local' }, token)).text).toContain('"theme": "[redacted]"');
});

test("a session's own CDP address keeps its token", async () => {
  const { text, cdpUrl } = await whole('session', { action: 'create' });
  expect(cdpUrl).toMatch(/token=[\w-]{20}/);
  expect(text).toContain(cdpUrl);
});
