import { expect, test } from 'vitest';
import { BoundedLog } from '../../src/browser/boundedLog';
import { pageText, useAgent } from '../support/agent';

const agent = useAgent();
const inspect = (more = {}) => agent.call('browser_inspect', { kind: 'console', ...more });
const lastId = async () => Number(/after (\d+)/.exec(await inspect())?.[1] ?? 0);
const script = (path: string, code: string) =>
  agent.site.route(path, (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(code),
  );

test.each([
  ['log("a", 1, null, undefined, 2n)', 'info: a 1 null undefined 2n'],
  ['log("%s is %d%%%c!", "load", 42.9, "color: red", "more")', 'info: load is 42%! more'],
  ['log("%o and %s", { a: 1 })', 'info: {a: 1} and %s'],
  [
    'warn({ id: 7, name: "x", deep: { a: 1 }, list: [1] }, [1, "b"])',
    'warning: {id: 7, name: "x", deep: {…}, list: Array(1)} [1, "b"]',
  ],
  ['debug(new Map([["k", { v: 1 }]]), new Set([1]), document.body)', 'debug: Map(1) {"k" => {v: 1}} Set(1) {1} body'],
  ['error("Saving:", new TypeError("no id"))', 'error: Saving: TypeError: no id'],
  ['assert(false, "must hold")', 'error: Assertion failed: must hold'],
])('shows console.%s', async (call, line) => {
  await agent.open('<link rel="icon" href="data:,">Page');
  const after = await lastId();
  await agent.call('browser_evaluate', { expression: `console.${call}` });
  expect(pageText(await inspect({ after }))).toBe(`${after + 1} ${line}`);
});

test('filters by level and text, folds repeats, and marks what came before this page', async () => {
  const after = await lastId();
  await agent.open(`Page<script>for (const n of [1, 2, 3]) console.info('tick'); console.warn('Low stock');
console.error('Out of stock')</script>`);
  expect(await inspect({ after })).toMatch(/info: tick \(\/page\d+:1:\d+\) ×3/);
  expect(pageText(await inspect({ after, level: 'warning' }))).not.toContain('tick');
  expect(pageText(await inspect({ after, level: 'error', find: 'STOCK' }))).toMatch(
    /^\d+ error: Out of stock \(.*:2:9\)$/,
  );
  await agent.call('browser_navigate', {
    url: agent.site.crossSite(agent.site.page('Page<script>console.log("new stock")</script>')),
  });
  expect(await inspect({ after, find: 'stock' })).toMatch(
    /Out of stock.*\n-- The above are from before.*\n\d+ info: new stock/,
  );
});

test("has exceptions, rejections, syntax errors and the browser's own messages", async () => {
  const after = await lastId();
  const broken = script('/broken.js', '\nlet = = 1');
  const reply = await agent.open(
    `Page<script>console.error('only logged'); Promise.reject(new Error('late')); function pay() { null.x } pay()</script>
    <script src="${broken}"></script><img src="/x.png">`,
    { 'content-security-policy': "img-src 'none'" },
  );
  expect(reply).not.toContain('only logged');
  await expect.poll(() => inspect({ after })).toMatch(/browser error: .*Content Security Policy/);
  const list = await inspect({ after });
  expect(list).toContain('exception: Error: late');
  expect(list).toMatch(/exception: SyntaxError.*\(\/broken.js:2:\d+\)/);
  const id = Number(/(\d+) exception: TypeError/.exec(list)?.[1]);
  expect(await inspect({ id })).toMatch(/at pay \/page\d+:1:\d+\n {2}at \/page/);
});

test('hears frames and every kind of worker that a page owns, once each', async () => {
  const after = await lastId();
  const frame = agent.site.crossSite(agent.site.page('<script>console.log("from frame")</script>'));
  script('/nested.js', 'console.log("from nested")');
  script('/worker.js', 'console.log("from worker"); new Worker("/nested.js")');
  script('/scope/sw.js', 'console.log("from service")');
  await agent.open(`<iframe src="${frame}"></iframe><iframe srcdoc="<script>console.log('from srcdoc')</script>"></iframe>
    <script>new Worker('/worker.js'); navigator.serviceWorker.register('/scope/sw.js')</script>`);
  const heard = async () =>
    [...(await inspect({ after })).matchAll(/info: from (\w+).*/g)].map(([line, who]) =>
      line.includes('×') ? line : who,
    );
  await expect.poll(async () => (await heard()).sort()).toEqual(['frame', 'nested', 'service', 'srcdoc', 'worker']);
});

test('gives one message whole, with its objects in depth while the page has them', async () => {
  await agent.open('Page<script>console.log("state", { user: { roles: ["admin"] } })</script>');
  const id = Number(/(\d+) info: state/.exec(await inspect({ find: 'state' }))?.[1]);
  expect(await inspect({ id })).toContain('state {"user":{"roles":["admin"]}}');
  await agent.open('Another');
  expect(await inspect({ id })).toContain('state {user: {…}}');
});

test('answers while a dialog holds the page', async () => {
  await agent.open('<script>console.log("before alert", {}); alert("Stop")</script>');
  const id = Number(/(\d+) info: before alert/.exec(await inspect({ find: 'before alert' }))?.[1]);
  expect(await inspect({ id })).toContain('before alert {}');
  await agent.act({ action: 'dialog', value: 'accept' });
});

test('refuses input that would have no effect', async () => {
  await expect(inspect({ status: '404' })).rejects.toThrow('status does not go with kind console');
  await expect(inspect({ after: 1e6 })).rejects.toThrow(/^invalid_input: after is past/);
  await expect(inspect({ id: 1e6 })).rejects.toThrow(/^not_found/);
});

test('stays bounded, says what it dropped, and shows the newest first', async () => {
  await agent.open('<link rel="icon" href="data:,">Page');
  await agent.call('browser_evaluate', {
    expression: 'for (let n = 1; n <= 10050; n++) console.log("n" + n); console.log("x".repeat(50000))',
    timeoutMs: 40_000,
  });
  const newest = await inspect({ maxChars: 2000 });
  expect(newest).toMatch(/oldest \d+ messages were dropped[^]*n10050\n[^]*earlier lines: pass after 0/);
  expect(newest.length).toBeLessThanOrEqual(2000);
  expect(await inspect({ after: 0, maxChars: 500 })).toMatch(/<untrusted-page>\n\d+ info: n52\n[^]*pass cursor/);
  expect(await inspect({ id: await lastId(), maxChars: 30_000 })).toContain('30000 more characters were not kept');
  await expect(inspect({ id: 1 })).rejects.toThrow('has dropped message 1');
});

test('a log drops its oldest entries to stay within its size', () => {
  const log = new BoundedLog<{ id: number }>(10, 100);
  for (const size of [40, 40, 40]) {
    log.charge(
      log.add((id) => ({ id })),
      size,
    );
  }
  expect([log.dropped, log.after(0)]).toEqual([1, [{ id: 2 }, { id: 3 }]]);
  log.charge({ id: 3 }, 30);
  expect(log.after(0)).toEqual([{ id: 3 }]);
});
