import { dirname } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { browserPidIn } from '../support/browserPids';
import { pageText, useAgent } from '../support/agent';
import { connectHttp } from '../support/mcpClient';

// A call that did not notice its fault would end with this limit's message, or with the test's own limit.
const agent = useAgent({ scriptTimeoutMs: 1500, waitTimeoutMs: 45_000 });
let bystander: Awaited<ReturnType<typeof connectHttp>>;
let bystandersId: string;

const ownSession = () => agent.runtime.sessions.all.filter(({ id }) => id !== bystandersId)[0];

/** Starts a call that stays under way, and gives its failure. */
async function callUnderWay() {
  const path = `/pressed${agent.site.hits.length}`;
  await agent.open(`<button onclick="fetch('${path}')">Press</button>`);
  const steps = [
    { action: 'click', text: 'Press' },
    { action: 'wait', text: 'Never' },
  ];
  const failure = agent.act(...steps).catch((error) => error.message);
  await expect.poll(() => agent.site.hits).toContain(path);
  return { failure };
}

beforeAll(async () => {
  bystander = await connectHttp(agent.runtime.origin, agent.runtime.agentToken);
  await bystander.call('browser_navigate', { url: agent.site.page('<input aria-label="Note">') });
  await bystander.call('browser_act', { steps: [{ action: 'fill', text: 'Note', value: 'Kept' }] });
  bystandersId = agent.runtime.sessions.all[0].id;
});

afterAll(() => bystander.close());

afterEach(async () => {
  expect(await bystander.call('browser_snapshot')).toMatch(/^<untrusted-page[^]*"Note" \[e\d+\] = "Kept"/);
});

test('a tab that crashes fails its call, and the next call says so in a new tab', async () => {
  const { failure } = await callUnderWay();
  void ownSession()
    .tabs[0].cdp.send('Page.crash')
    .catch(() => undefined);
  expect(await failure).toMatch(/^tab_gone: [^]*crashed/);
  expect(await agent.open('<h1>Again</h1>')).toMatch(/^Tab t1 crashed, so its page and refs are gone\.[^]*# Again/);
  await expect(agent.snapshot({ tab: 't1' })).rejects.toThrow(/^tab_gone: Tab t1 crashed/);
  expect(await agent.snapshot()).not.toContain('crashed');
});

test('a browser that is killed fails its call, and the next call says so in a new session', async () => {
  const { failure } = await callUnderWay();
  const { id, browser } = ownSession();
  process.kill(await browserPidIn(dirname(browser.filesDir)), 'SIGKILL');
  expect(await failure).toMatch(/^session_gone: [^]*browser exited/);
  expect(await agent.open('<h1>Again</h1>')).toMatch(new RegExp(`^Session ${id} ended.*refs are gone[^]*# Again`));
});

test('an endless loop that a step sets off is stopped, and the page keeps its state', async () => {
  await agent.open(`<button onclick="this.textContent = 'Spun'; for (;;);">Spin</button>`);
  await expect(agent.act({ action: 'click', text: 'Spin' })).rejects.toThrow(/^timeout: [^]*stopped.*scriptTimeoutMs/);
  expect(await agent.snapshot()).toMatch(/^An endless script in tab t\d+ was stopped[^]*button "Spun"/);
  expect(await agent.snapshot()).not.toContain('endless');
});

test('so is one that began between calls, in promises alone', async () => {
  let release = () => {};
  agent.site.route('/go', (_request, response) => (release = () => void response.end()));
  const spin = `fetch('/go').then(async () => { fetch('/spinning'); for (;;) await 0; })`;
  await agent.open(`<button onclick="${spin}">Spin</button>`);
  await agent.act({ action: 'click', text: 'Spin' });
  release();
  await expect.poll(() => agent.site.hits).toContain('/spinning');
  await expect(agent.snapshot()).rejects.toThrow(/^timeout: A script kept the page busy/);
  expect(await agent.snapshot()).toContain('button "Spin"');
});

test('so is one that keeps a page from loading', async () => {
  await expect(agent.open('<h1>Before</h1><script>for (;;);</script><h1>After</h1>')).rejects.toThrow(/was stopped/);
  expect(pageText(await agent.snapshot())).toBe('# Before\n# After');
});

test('so is one in a frame of another site, and the call goes on', async () => {
  const frame = agent.site.page(`<button onclick="this.textContent = 'Spun'; for (;;);">Spin</button>`);
  await agent.open(`<iframe src="${frame.replace(agent.site.origin, agent.site.otherOrigin)}"></iframe>`);
  expect(ownSession().tabs.at(-1).documents.cdpSessions).toHaveLength(2);
  expect(await agent.act({ action: 'click', text: 'Spin' })).toMatch(/^An endless script in tab[^]*button "Spun"/);
});

test('a page that waits for its server, or a script that was given longer, is left alone', async () => {
  agent.site.route('/slow', (_request, response) => void setTimeout(() => response.end('Arrived'), 3500));
  const ask = `const r = new XMLHttpRequest(); r.open('GET', '/slow', false); r.send(); this.textContent = r.response`;
  await agent.open(`<button onclick="${ask}">Ask</button>`);
  expect(await agent.act({ action: 'click', text: 'Ask' })).toContain('"Arrived"');
  const expression = 'for (const end = Date.now() + 3000; Date.now() < end; ); return "Finished"';
  expect(await agent.call('browser_evaluate', { expression, timeoutMs: 20_000 })).toContain('Finished');
});

test("a client's dropped socket ends its call, and frees the tab for its next one", async () => {
  await agent.open(`<button onclick="fetch('/dropping')">Press</button>`);
  const session = ownSession().id;
  const dropping = new AbortController();
  const steps = [
    { action: 'click', text: 'Press' },
    { action: 'wait', text: 'Never' },
  ];
  const request = fetch(`${agent.runtime.origin}/v1/tools/browser_act`, {
    method: 'POST',
    headers: { authorization: `Bearer ${agent.runtime.agentToken}` },
    body: JSON.stringify({ session, steps }),
    signal: dropping.signal,
  });
  await expect.poll(() => agent.site.hits).toContain('/dropping');
  dropping.abort();
  await expect(request).rejects.toThrow('aborted');
  expect(await agent.snapshot()).toContain('button "Press"');
  expect(agent.runtime.logLines.join('\n')).toMatch(/command=browser_act.*outcome=cancelled/);
});
