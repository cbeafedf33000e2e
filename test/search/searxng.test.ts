import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { startSearx } from '../support/searx';
import { startSite } from '../support/site';
import { runTiller } from '../support/tillerProcess';

let runtime: TestRuntime;
let site: Awaited<ReturnType<typeof startSite>>;
let searx: Awaited<ReturnType<typeof startSearx>>;
let found: { url: string; title: string; content: string }[];
const asked: string[] = [];

beforeAll(async () => {
  site = await startSite();
  const tides = site.page('<title>Tides</title><h1>Spring tides</h1><p>They follow the full moon.</p>');
  found = [
    { url: site.crossSite(tides), title: 'Tides & currents', content: 'When the water is high.' },
    { url: `${site.otherOrigin}/gone`, title: '潮汐', content: 'What the moon does.' },
  ];
  const engine = site.route('/engine', (request, response) => {
    const query = new URL(request.url ?? '', site.origin).searchParams.get('q') ?? '';
    asked.push(query);
    if (query === 'broken') response.writeHead(500).end();
    else response.end(JSON.stringify({ results: query === 'nothing' ? [] : found }));
  });
  searx = await startSearx(engine);
  // Pages may reach the site's port, and not searx's.
  runtime = await startTestRuntime({ allowedHosts: [new URL(site.otherOrigin).host] });
});
afterAll(async () => {
  await Promise.all([runtime.close(), searx.close()]);
  site.close();
});

function search(searxngUrl: string, query: string) {
  runtime.options.searxngUrl = searxngUrl;
  return runtime.rest('POST', '/v1/tools/browser_search', { query });
}

/** searx serves JSON to anyone. This stands before it, and refuses JSON as SearXNG does by default. */
function withoutJson(theme: string): string {
  site.route(`/${theme}/search`, (request, response) => {
    const { search: query, searchParams } = new URL(request.url ?? '', site.origin);
    if (searchParams.get('format') === 'json') return void response.writeHead(403).end('Forbidden');
    void fetch(`${searx.origin}/search${query}`, { headers: { cookie: `theme=${theme}` } }).then(async (reply) => {
      const loads = `<img src="${site.otherOrigin}/loaded"><script>fetch('${site.otherOrigin}/loaded')</script>`;
      response.end((await reply.text()) + loads);
    });
  });
  return `${site.origin}/${theme}/`;
}

describe.each([
  ['as JSON', () => searx.origin],
  ['from its simple theme', () => withoutJson('simple')],
  ['from its oscar theme', () => withoutJson('oscar')],
])('searx is read %s', (_way, address) => {
  test('with results', async () => {
    const query = 'water & moon=潮 #1+';
    const { body } = await search(address(), query);
    const results = found.map(({ url, title, content }, index) => ({ url, title, snippet: content, rank: index + 1 }));
    expect(body).toMatchObject({ provider: 'searxng', results, failures: [] });
    expect(asked.at(-1)).toBe(query);
    expect(site.hits).not.toContain('/loaded');
  });

  test('with none', async () => {
    expect((await search(address(), 'nothing')).body).toMatchObject({ text: 'searxng has no results.', results: [] });
  });

  test('and a failure of its engines is not taken for none', async () => {
    const { status, body } = await search(address(), 'broken');
    expect(status).toBe(502);
    expect(body.error.message).toContain('searxng (error): Its engines did not answer');
  });
});

test("the instance stays closed to pages and to the agent's other calls", async () => {
  expect((await search(searx.origin, 'tides')).status).toBe(200);
  for (const tool of ['browser_navigate', 'browser_fetch']) {
    const { body } = await runtime.rest('POST', `/v1/tools/${tool}`, { url: searx.origin });
    expect(body.error.code).toBe('blocked_by_policy');
  }
  const { body } = await runtime.rest('POST', '/v1/tools/browser_research', { query: 'searx', urls: [searx.origin] });
  expect(body.failed).toMatchObject([{ code: 'blocked_by_policy' }]);
});

test.each([
  [403, '', 'Add json to search.formats'],
  [429, '', 'searxng (rate_limited)'],
  [302, '', 'It redirects, which is not followed'],
  [200, '<h1>Welcome</h1>', "not SearXNG's JSON"],
  [200, '{"results":[{"url":"javascript:alert(1)"}]}', 'None of its results has a web address'],
  [200, 'large', 'The reply is larger than'],
])('an instance that answers %i %s is a failure', async (status, text, message) => {
  const path = `/instance${site.hits.length}/search`;
  let authorization: string | undefined;
  const address = site.route(path, (request, response) => {
    ({ authorization } = request.headers);
    response.writeHead(status, { location: '/elsewhere' }).end(text === 'large' ? 'x'.repeat(5_000_000) : text);
  });
  const { body } = await search(address.replace('//', '//me:p%40ss@'), 'tides');
  expect(body.error).toMatchObject({ code: 'search_failed', message: expect.stringContaining(message) });
  expect(authorization).toBe(`Basic ${btoa('me:p@ss')}`);
  expect(body.error.message).not.toContain('ss@');
  expect(site.hits).not.toContain('/elsewhere');
});

describe('the command line', () => {
  const tiller = (...args: string[]) => {
    const env = { TILLER_SEARXNG_URL: searx.origin, TILLER_ALLOWED_HOSTS: new URL(site.otherOrigin).host };
    return runTiller(args, { dataDir: `${runtime.dataDir}-cli`, cwd: runtime.root, env });
  };

  test('search prints for people or as JSON, and fails only when no provider answers', async () => {
    const listed = await tiller('search', 'spring', 'tides', '--limit', '1');
    expect(listed).toMatchObject({
      code: 0,
      stdout: `1. Tides & currents\n   ${found[0]?.url}\n   When the water is high.\n`,
    });
    expect(asked.at(-1)).toBe('spring tides');
    const none = await tiller('search', 'nothing', '--json');
    expect([none.code, JSON.parse(none.stdout)]).toMatchObject([0, { provider: 'searxng', results: [] }]);
    const broken = await tiller('search', 'broken', '--json');
    expect([broken.code, JSON.parse(broken.stdout)]).toMatchObject([1, { error: { code: 'search_failed' } }]);
  });

  test('research prints passages, and fails when nothing could be read', async () => {
    const read = await tiller('research', 'full moon', 'broken');
    const stdout = `# full moon\n\n## Spring tides · Tides\n${found[0]?.url}\n\nThey follow the full moon.\n`;
    expect(read).toMatchObject({ code: 0, stdout });
    expect(read.stderr).toContain('Asking searxng: full moon');
    expect(read.stderr).toContain('No search provider answered for "broken".');
    expect(read.stderr).toMatch(/Failed: \S+\/gone \(navigation_failed\) .*HTTP 404/);
    const unread = await tiller('research', 'moon', '--url', `${site.otherOrigin}/gone`, '--json');
    expect([unread.code, JSON.parse(unread.stdout)]).toMatchObject([1, { chunks: [], failed: [{}], searches: [] }]);
  });
});
