import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Chunk } from '../../src/research/evidence/rank';
import { connectHttp } from '../support/mcpClient';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { withGrants } from '../support/serverGrants';
import { startSite } from '../support/site';

let runtime: TestRuntime;
let site: Awaited<ReturnType<typeof startSite>>;
/** The addresses that each query finds. Any other query is a failure of the provider. */
const finds = new Map<string, string[]>();
const questions: string[] = [];

beforeAll(async () => {
  site = await startSite();
  site.route('/search', (request, response) => {
    const urls = finds.get(new URL(request.url ?? '', site.origin).searchParams.get('q') ?? '');
    response
      .writeHead(urls ? 200 : 500)
      .end(JSON.stringify({ results: urls?.map((url) => ({ url, title: 'Listed' })) }));
  });
  const ask = async ({ server }) => {
    questions.push(server);
    return 'denied';
  };
  runtime = await startTestRuntime(
    { searxngUrl: site.origin, allowedHosts: [new URL(site.origin).host] },
    withGrants({ ask }),
  );
});
afterAll(async () => {
  await runtime.close();
  site.close();
});

const research = async (input: Record<string, unknown>) =>
  (await runtime.rest('POST', '/v1/tools/browser_research', input)).body;
const hitsOf = (url: string) => site.hits.filter((path) => path === new URL(url).pathname).length;
const article = (title: string, body: string) =>
  site.page(`<title>${title}</title><main><h1>${title}</h1>${body}</main>`);

test('each query gets the passages that answer it, word for word and attributed', async () => {
  const knots = article(
    'Knots',
    `<h2>Bowline</h2><p>A bowline makes a <a href="/loops_(fixed)">fixed loop</a> that does not slip.</p><p hidden>A secret loop.</p>
    <h2>Cleat hitch</h2><p>It holds a boat to the dock.</p>`,
  );
  const anchors = article(
    'Anchors',
    `<script>document.write('<h2>Scope</h2><p>Let out five times the depth in chain.</p>')</script>`,
  );
  const queries = ['Which knot gives loops that never slip?', 'how much chain', 'zebra'];
  for (const query of queries) finds.set(query, [anchors, knots]);
  const { chunks, text, sources, searches } = await research({ queries });
  expect(chunks[0]).toEqual({
    query: queries[0],
    url: knots,
    title: 'Knots',
    heading: 'Bowline',
    text: 'A bowline makes a fixed loop that does not slip.',
    score: expect.any(Number),
    untrustedContent: true,
  });
  expect(chunks.at(-1)).toMatchObject({
    query: queries[1],
    url: anchors,
    text: 'Let out five times the depth in chain.',
  });
  expect(text).toContain(
    `<untrusted-page url="${anchors}" title="Anchors" heading="Scope" query="how much chain">\nLet out`,
  );
  expect(text).toContain('Nothing that was read matches "zebra".');
  expect(sources).toMatchObject([{ url: anchors }, { url: knots }]);
  expect(searches).toMatchObject(queries.map((query) => ({ query, provider: 'searxng', resultCount: 2 })));
  expect([hitsOf(knots), hitsOf(anchors)]).toEqual([1, 1]);
  await expect.poll(() => runtime.sessions.all).toEqual([]);
});

test('a page is one source, whatever its addresses', async () => {
  const original = article('Buoys', '<p>A red buoy marks the port side.</p>');
  const printed = site.page(
    `<link rel="canonical" href="${original}"><p>Print view: a red buoy marks the port side.</p>`,
  );
  const moved = site.route(
    '/moved',
    (_request, response) => void response.writeHead(301, { location: original }).end(),
  );
  const slips = ['green', 'yellow'].map((colour) =>
    site.page(`<link rel="canonical" href="/"><p>A ${colour} buoy.</p>`),
  );
  finds.set('buoy', [printed, `${original}?utm_source=a&fbclid=b#top`, moved]);
  finds.set('red buoy', [`${original}#colours`, `${original}?gclid=c`, ...slips]);
  const { sources, chunks } = await research({ queries: ['buoy', 'red buoy'] });
  expect(sources).toMatchObject([{ url: original, duplicates: [moved, printed] }, ...slips.map((url) => ({ url }))]);
  expect(chunks.map(({ url }: Chunk) => url).sort()).toEqual([original, ...slips].sort());
  expect(hitsOf(original)).toBeLessThanOrEqual(2);
});

test('each failed source and search is listed with its reason, and the rest is returned', async () => {
  const file = (path: string, type: string, body: string) =>
    site.route(path, (_request, response) => void response.writeHead(200, { 'content-type': type }).end(body));
  const unlisted = await startSite();
  onTestFinished(unlisted.close);
  const closed = unlisted.page('<p>A lighthouse.</p>');
  const notes = file('/notes.txt', 'text/plain', 'The lighthouse flashes twice.');
  const failing = [
    `${site.origin}/missing`,
    closed,
    site.page('<p>Verify you are human.</p>'),
    site.page(''),
    file('/a.zip', 'application/zip', 'PK\x03\x04\0\0'),
  ];
  finds.set('lighthouse', [...failing, notes]);
  const { failed, chunks, text } = await research({ queries: ['lighthouse', 'unheard of'] });
  const reasons = [/HTTP 404/, /loopback address/, /a check for bots/, /no text/, /binary/];
  expect(failed).toMatchObject(failing.map((url, index) => ({ url, reason: expect.stringMatching(reasons[index]) })));
  expect(chunks).toMatchObject([{ url: notes, text: 'The lighthouse flashes twice.' }]);
  expect(text).toContain(`Failed: ${closed} (blocked_by_policy)`);
  expect(text).toContain('No search provider answered for "unheard of".');
  expect([unlisted.hits, questions]).toEqual([[], []]);
  expect((await research({ query: 'unheard of' })).error.code).toBe('search_failed');
});

test('sources are read side by side, up to a number, with progress', async () => {
  // None answers until three have been asked for.
  const waiting: (() => void)[] = [];
  const urls = [1, 2, 3, 4, 5].map((berth) =>
    site.route(`/berth${berth}`, (_request, response) => {
      waiting.push(() =>
        response.writeHead(200, { 'content-type': 'text/html' }).end(`<p>Berth ${berth} is free.</p>`),
      );
      if (waiting.length === 3) for (const answer of waiting) answer();
    }),
  );
  finds.set('berth', urls);
  const mcp = await connectHttp(runtime.origin, runtime.agentToken);
  const progress: (string | undefined)[] = [];
  const call = { name: 'browser_research', arguments: { query: 'berth', maxSources: 3 } };
  const result = await mcp.client.callTool(call, undefined, { onprogress: ({ message }) => progress.push(message) });
  await mcp.close();
  expect(result.content).toMatchObject([{ text: expect.stringMatching(/^3 chunks from 3 sources read\./) }]);
  expect(urls.map(hitsOf)).toEqual([1, 1, 1, 0, 0]);
  expect(progress).toEqual(expect.arrayContaining(['Asking searxng: berth', expect.stringMatching(/^Read 1 of 3: /)]));
});

test('what was read in time is returned, though another source hangs', async () => {
  const hanging = site.route('/hanging', () => undefined);
  const quick = article('Fog', '<p>Sound the horn in fog.</p>');
  runtime.options.callTimeoutMs = 8000;
  const { chunks, failed } = await research({ query: 'fog horn', urls: [hanging, quick] });
  runtime.options.callTimeoutMs = 50_000;
  expect(chunks).toMatchObject([{ url: quick }]);
  expect(failed).toMatchObject([{ url: hanging, code: 'timeout' }]);
});

test('the budget is kept and shared between queries, with urls beside the results', async () => {
  const about = (word: string) =>
    article(
      word,
      Array.from(
        { length: 30 },
        (_, part) => `<h2>Part ${part}</h2><p>${`The ${word} has rule ${part}. `.repeat(12)}</p>`,
      ).join(''),
    );
  finds.set('mast', [about('mast')]).set('keel', []);
  const { text, chunks, omitted } = await research({
    queries: ['mast', 'keel'],
    urls: [about('keel')],
    search: true,
    maxChars: 2000,
  });
  expect(text.length).toBeLessThanOrEqual(2000);
  expect(chunks.map(({ title }: Chunk) => title)).toEqual(['mast', 'mast', 'keel', 'keel']);
  expect(omitted).toBe(56);
});

test.each([
  [{}, 'Give a query'],
  [{ queries: [...'abcdefghijk'] }, 'queries'],
  [{ query: 'k', queries: [...'abcdefghij'] }, 'up to 10 queries'],
  [{ query: 'a', urls: ['about:blank'] }, 'only http or https'],
  [{ query: 'a', urls: ['not a url'] }, 'is not a URL'],
])('%j is refused', async (input, message) => {
  expect((await research(input)).error).toMatchObject({
    code: 'invalid_input',
    message: expect.stringContaining(message),
  });
});
