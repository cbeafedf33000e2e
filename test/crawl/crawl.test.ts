import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { PERSON } from '../../src/protocol/caller';
import { issueToken } from '../../src/store/issuedTokens';
import { personAt } from '../control/person';
import { connectHttp } from '../support/mcpClient';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { CALLER, crawlTool, linksTo, siteOf, SLOW } from './crawling';

let runtime: TestRuntime;
beforeAll(async () => void (runtime = await startTestRuntime()));
afterAll(() => runtime.close());
const { ask, crawl } = crawlTool(() => runtime);

const PROSE = 'A sentence that is here to give the page some length. '.repeat(5);

describe('what is read', () => {
  test('stays within origin, depth, patterns, robots.txt and nofollow, and asks for nothing else', async () => {
    const other = await siteOf({ '/': '' });
    const site = await siteOf({
      '/': `${linksTo('/a', '/a#part', '/a?utm_source=x', '/private/x', '/private/open', '/drafts/1', '/logo.png')}
        ${linksTo('/meta', '/header', '/others', other.origin, 'mailto:a@example.com')}
        <a rel="ugc nofollow" href="/unfollowed">no</a> <div hidden>${linksTo('/folded')}</div>`,
      '/a': `${linksTo('/b')}<img src="/picture" alt="A picture">`,
      '/b': linksTo('/deep'),
      '/private/open': '',
      '/folded': '',
      '/meta': `<meta name="ROBOTS" content="noindex, nofollow">${linksTo('/behind-meta')}`,
      '/behind-others': '',
    });
    site.serve('/header', linksTo('/behind-header'), { 'x-robots-tag': 'nofollow' });
    site.serve('/others', linksTo('/behind-others'), { 'x-robots-tag': 'otherbot: nofollow' });
    const rules = 'User-agent: *\nDisallow: /\n\nUser-agent: Tiller\nDisallow: /private/\nAllow: /private/open$';
    site.serve('/robots.txt', rules, { 'content-type': 'text/plain' });

    const done = await crawl(site.origin, { maxDepth: 2, exclude: ['/drafts/*'], sitemaps: false });
    const read = ['/', '/a', '/b', '/behind-others', '/folded', '/header', '/meta', '/others', '/private/open'];
    expect(done).toMatchObject({ state: 'completed', paths: read, errors: [], queued: 0, cursor: undefined });
    expect(done.skipped).toEqual({ robots: 1, nofollow: 3, origin: 1, pattern: 1, depth: 1, file: 1 });
    expect(site.hits.filter((path) => path !== '/favicon.ico').sort()).toEqual([...read, '/robots.txt']);
    expect(other.hits).toEqual([]);
    expect(done.textOf('/a')).toContain('![A picture]');
    expect(done.text).toContain(`<untrusted-page url="${site.origin}/b" title="Title of /b">\n# /b`);
  });

  test('pages that scripts render come out rendered, whatever they wait for', async () => {
    const write = 'document.body.append("Rendered")';
    const scripts = {
      '/fetch': `fetch('/data').then(() => ${write})`,
      '/timer': `setTimeout(() => ${write}, 400)`,
      '/dialog': `alert('Hello'); ${write}`,
      '/popup': `open('/data'); ${write}`,
      '/frame': `requestAnimationFrame(() => ${write})`,
      '/seen': `new IntersectionObserver(() => ${write}).observe(document.body)`,
    };
    const pages = Object.entries(scripts).map(([path, script]) => [path, `<script>${script}</script>`]);
    const site = await siteOf({
      '/': linksTo(...Object.keys(scripts), '/fade', '/shadow', '/notes.txt'),
      ...Object.fromEntries(pages),
      '/data': '',
      '/fade': '<style>@keyframes in { from { opacity: 0 } }</style><p style="animation: in 1ms">Rendered</p>',
      '/shadow': `<div><template shadowrootmode="closed">Rendered ${linksTo('/inner')}</template></div>`,
      '/inner': 'Rendered',
    });
    site.serve('/notes.txt', 'Rendered', { 'content-type': 'text/plain' });
    const { pages: read, errors } = await crawl(site.origin);
    expect(errors).toEqual([]);
    expect(read).toHaveLength(11);
    expect(read.slice(1).filter(({ markdown }) => !markdown?.includes('Rendered'))).toEqual([]);
  });

  test('finds the links in the shadow root of a span that has text too', async () => {
    const menu = `<span><template shadowrootmode=open><slot></slot>${linksTo('/inner')}</template>Menu</span>`;
    const site = await siteOf({ '/': `<main><h1>Home</h1>${PROSE}</main><nav>${menu}</nav>`, '/inner': '' });
    expect((await crawl(site.origin)).paths).toEqual(['/', '/inner']);
  });

  test('a marked main part gives the Markdown that browser_extract does, without what is hidden', async () => {
    const line = `<p>Call <a href="/f#x" title="f"><code><span class="w">f_g</span><span class="w">(*a)</span></code></a>,
      <em>not</em> <b>h_</b> &lt;i&gt; [1] <span class="w">2 * 3</span><span class="w" hidden>Unseen</span>
      <span class="w" style="color: white">Unseen</span> <s>old</s>.</p>`;
    const main = `<main><h1>Guide</h1>${line.repeat(3)}<p><span class="w"> 1. No list</span></p><p>- Nor this</p>
      <p style="color: white"><span class="w">Unseen</span></p><p class="far"><span class="w">Unseen</span></p>
      <ul><li>One <i>a</i><ul><li>Two</li></ul></li></ul><dl><dt>Term</dt><dd>${PROSE}</dd></dl>
      <table><tr><th>A<th>B<tr><td><p>x | y</p><td><code>z</code></table>
      <pre><span class="k">def</span> f():\n    <span class="k">pass</span></pre></main>`;
    const site = await siteOf({});
    const style = '<style>.far { position: absolute; left: -9999px }</style>';
    const url = site.serve('/', `<!doctype html>${style}<nav>Menu</nav>${main}<footer>Small print</footer>`);
    await runtime.pipeline.run(CALLER, 'browser_navigate', { url });
    const { data } = await runtime.pipeline.run(CALLER, 'browser_extract', { fullPage: true });
    await runtime.sessions.release(CALLER);
    const text = (await crawl(url, { maxDepth: 0 })).textOf('/');
    expect(`Menu\n\n${text}\n\nSmall print`).toBe(data?.markdown);
    expect(text).not.toContain('Unseen');
  });

  test("a site's service worker answers for no page", async () => {
    const next = Array.from({ length: 6 }, (_, index) => `/page${index}`);
    const register = `navigator.serviceWorker.register('/worker.js'); fetch('/held')`;
    const site = await siteOf({
      '/': `${linksTo(...next)}<script>${register}</script>`,
      ...Object.fromEntries(next.map((path) => [path, 'From the server'])),
    });
    const worker = `onactivate = () => fetch('/active');
      onfetch = (event) => event.respondWith(new Response('From the worker'))`;
    site.serve('/worker.js', worker, { 'content-type': 'text/javascript' });
    // The first page is not finished before the worker is in place.
    const active = new Promise((resolve) => site.route('/active', (_request, response) => resolve(response.end())));
    site.route('/held', (_request, response) => void active.then(() => response.end()));

    const done = await crawl(site.origin, { sitemaps: false });
    expect(site.hits).toContain('/active');
    for (const path of next) expect(done.textOf(path)).toContain('From the server');
  });

  test('sitemaps, their indexes and gzip lead to pages that nothing links to', async () => {
    const site = await siteOf({ '/': '', '/docs/a': '', '/docs/b': '', '/blog/c': '' });
    const entries = (tag: string, paths: string[]) =>
      paths.map((path) => `<${tag}><loc>${site.origin}${path}</loc></${tag}>`).join('');
    site.serve('/robots.txt', `Sitemap: ${site.origin}/index.xml`);
    const listed = ['/one.xml.gz', '/index.xml', '/two.txt', '/gone.xml'];
    site.serve('/index.xml', `<sitemapindex>${entries('sitemap', listed)}</sitemapindex>`);
    const urls = `<?xml version="1.0"?><urlset>${entries('url', ['/docs/a?x=1&amp;y=2', '/blog/c'])}</urlset>`;
    site.serve('/one.xml.gz', gzipSync(urls), { 'content-type': 'application/gzip' });
    site.serve('/two.txt', `${site.origin}/docs/b\n`);
    const { paths, errorOf } = await crawl(site.origin, { include: ['/docs/'] });
    expect(paths).toEqual(['/', '/docs/a?x=1&y=2', '/docs/b']);
    expect(errorOf).toEqual({ '/gone.xml': expect.stringContaining('HTTP 404') });
  });

  test('with the rules lifted, other origins are read, but only those that policy allows', async () => {
    const other = await siteOf({ '/there': '' });
    const closed = await siteOf({ '/': '' });
    onTestFinished(runtime.gate.reservePort(Number(new URL(closed.origin).port)));
    const site = await siteOf({ '/': linksTo(`${other.origin}/there`, closed.origin) });
    site.serve('/robots.txt', 'User-agent: *\nDisallow: /');
    const { paths, errors } = await crawl(site.origin, { sameOrigin: false, robots: false });
    expect(paths).toEqual(['/', '/there']);
    expect(errors).toMatchObject([{ code: 'blocked_by_policy', from: `${site.origin}/` }]);
    await expect(ask({ url: closed.origin })).rejects.toMatchObject({ code: 'blocked_by_policy' });
    expect(closed.hits).toEqual([]);
  });

  test('a link or a sitemap that names another local server raises no question', async () => {
    const other = await siteOf({ '/': '' });
    const site = await siteOf({ '/': linksTo(other.origin) });
    site.serve('/robots.txt', `Sitemap: ${other.origin}/sitemap.xml`);
    const asking = await startTestRuntime({ allowedHosts: [new URL(site.origin).host] });
    onTestFinished(asking.close);
    const { paths, errors } = await crawlTool(() => asking).crawl(site.origin, { sameOrigin: false });
    expect(paths).toEqual(['/']);
    expect(errors).toContainEqual(expect.objectContaining({ message: expect.stringContaining('directly') }));
    expect([asking.serverQuestions.open, other.hits]).toEqual([[], []]);
  });
});

describe('what goes wrong', () => {
  test('each trap costs one error, and nothing forbidden is asked for', async () => {
    const other = await siteOf({ '/': '' });
    const traps = ['/away', '/script-away', '/to-private', '/loop', '/download', '/missing', '/broken'];
    const site = await siteOf({
      '/': linksTo('/calendar?month=1', ...traps, '/moved', '/fine'),
      '/script-away': `<script>location = '${other.origin}'</script>`,
      '/fine': '',
    });
    site.serve('/robots.txt', 'User-agent: *\nDisallow: /private');
    site.redirect('/away', other.origin);
    site.redirect('/to-private', '/private');
    site.redirect('/loop', '/loop');
    site.redirect('/moved', '/fine');
    site.serve('/download', 'bytes', { 'content-disposition': 'attachment; filename=a.bin' });
    site.serve('/broken', '', {}, 500);
    site.route('/calendar', ({ url }, response) => {
      const month = Number(url?.split('=')[1]);
      const later = Array.from({ length: 30 }, (_, step) => `/calendar?month=${month * 30 + step}`);
      response.writeHead(200, { 'content-type': 'text/html' }).end(`Month ${month} ${linksTo(...later)}`);
    });

    const { state, paths, errors, errorOf } = await crawl(site.origin, { maxPages: 100, maxDepth: 5 });
    expect(errorOf).toMatchObject({
      '/away': expect.stringContaining('another origin'),
      '/script-away': expect.stringContaining('another origin'),
      '/to-private': expect.stringContaining('robots.txt'),
      '/loop': expect.stringContaining('without end'),
      '/download': expect.stringContaining('download'),
      '/missing': expect.stringContaining('404'),
      '/broken': expect.stringContaining('500'),
    });
    expect(errors.filter(({ url }) => url.includes('calendar'))).toHaveLength(1);
    expect([state, errors.length]).toEqual(['completed', traps.length + 1]);
    expect(paths.filter((path) => !path.includes('calendar'))).toEqual(['/', '/fine']);
    expect(paths.length).toBeLessThan(12);
    expect([other.hits, site.hits.includes('/private')]).toEqual([[], false]);
  });

  test('a page that hangs costs one error', async () => {
    const impatient = await startTestRuntime({ navigationTimeoutMs: 8000 });
    const site = await siteOf({
      '/': linksTo('/silent', '/busy', '/fine'),
      '/busy': '<script>for (;;);</script>',
      '/fine': '',
    });
    site.route('/silent', () => undefined);
    const { paths, errors } = await crawlTool(() => impatient)
      .crawl(site.origin)
      .finally(impatient.close);
    expect(paths).toEqual(['/', '/fine']);
    expect(errors.map(({ code }) => code)).toEqual(['timeout', 'timeout']);
  });

  test.each([
    [503, '', 'network_error'],
    [200, 'User-agent: *\nDisallow: /', 'blocked_by_policy'],
  ])('with a robots.txt of status %i and %j, nothing is read', async (status, rules, failureCode) => {
    const site = await siteOf({ '/': '' });
    site.serve('/robots.txt', rules, {}, status);
    const reason = expect.stringContaining('robots.txt');
    expect(await crawl(site.origin)).toMatchObject({ state: 'failed', failureCode, reason });
    expect(site.hits).toEqual(['/robots.txt']);
  });

  test('keeps the crawl delay, waits as a 429 asks, and leaves a server that asks for too long', async () => {
    const site = await siteOf({ '/': linksTo('/busy', '/next') });
    site.serve('/robots.txt', 'User-agent: *\nCrawl-delay: 0.5');
    const times: number[] = [];
    // Whichever is asked for first is refused.
    for (const path of ['/busy', '/next']) {
      site.route(path, (_request, response) => {
        const status = times.push(Date.now()) === 1 ? 429 : 200;
        response.writeHead(status, { 'content-type': 'text/html', 'retry-after': '2' }).end(`Here at ${path}`);
      });
    }
    const closing = await siteOf({ '/': linksTo('/1', '/2', '/3', '/4', '/5', '/6') });
    for (let page = 1; page <= 6; page++) closing.serve(`/${page}`, '', { 'retry-after': '3600' }, 429);

    const [patient, left] = await Promise.all([crawl(site.origin), crawl(closing.origin)]);
    expect([patient.textOf('/busy'), patient.textOf('/next')]).toEqual(['Here at /busy', 'Here at /next']);
    // These are the least that it may wait, so a slow machine cannot fail them.
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(2000);
    expect(times[2] - times[1]).toBeGreaterThanOrEqual(500);
    expect(left.errors).toMatchObject([{ code: 'limit_reached', message: expect.stringContaining('3600 s') }]);
    expect(closing.hits).not.toContain('/6');
  });

  test.each([
    [{ action: 'start' }, 'needs the url'],
    [{ url: 'about:blank' }, 'needs the url'],
    [{ url: 'about:blank', maxPages: 101 }, 'maxPages'],
    [{ url: 'about:blank', include: ['^/(a+)+$'] }, 'no regular expression'],
    [{ action: 'cancel', id: 'c0', maxPages: 3 }, 'does not go with cancel'],
    [{ id: 'c0' }, 'There is no crawl'],
  ])('refuses %j', (input, words) => expect(ask(input)).rejects.toThrow(words));
});

describe('the job', () => {
  /** A crawl that has read its first page, and waits for the second. */
  async function stalled(caller = CALLER) {
    const site = await siteOf({ '/': `${`<p>${PROSE}</p>`.repeat(20)}${linksTo('/slow')}` });
    const release = new Promise<() => void>((resolve) => {
      site.route('/slow', (_request, response) =>
        resolve(() => response.setHeader('content-type', 'text/html').end('Late')),
      );
    });
    const { id, state } = await ask({ action: 'start', url: site.origin }, caller);
    expect(state).toBe('running');
    const answer = await release;
    const session = runtime.sessions.all.findLast(({ creator }) => creator.id === caller.id)!;
    return { id, answer, session };
  }

  test('gives partial results in pages, to its own token alone, and is cancelled at once', async () => {
    const { id, session } = await stalled();
    const whole = await ask({ id });
    expect(whole).toMatchObject({ state: 'running', pageCount: 1, queued: 1, cursor: '1' });
    await issueToken(runtime.dataDir, { name: 'other', scopes: ['read'] });
    const stranger = { ...CALLER, id: 'stranger', tokenName: 'other' };
    await expect(ask({ id }, stranger)).rejects.toMatchObject({ code: 'not_found' });
    await expect(ask({ action: 'cancel', id }, stranger)).rejects.toMatchObject({ code: 'not_found' });
    await expect(ask({ id, cursor: '7' })).rejects.toThrow('no cursor');

    expect(await ask({ action: 'cancel', id })).toMatchObject({ state: 'cancelled', errors: [] });
    await expect.poll(() => session.isClosed, SLOW).toBe(true);
    const parts: string[] = [];
    for (let cursor: string | undefined = '0'; cursor;) {
      const part = await ask({ id, cursor, maxChars: 1000 });
      expect(part.text.length).toBeLessThan(1200);
      parts.push(part.pages[0].markdown!);
      ({ cursor } = part);
    }
    expect(parts.length).toBeGreaterThan(5);
    expect(parts.join('')).toBe(whole.pages[0].markdown);
    expect((await ask({ id, list: true })).text).toMatch(/\n0 \| http:\S+ \| Title of \/ \| \d+\n/);
  });

  test('stops at maxPages', async () => {
    const paths = ['/a', '/b', '/c', '/d', '/e'];
    const site = await siteOf({ '/': linksTo(...paths), ...Object.fromEntries(paths.map((path) => [path, ''])) });
    const done = await crawl(site.origin, { maxPages: 3 });
    expect(done).toMatchObject({ paths: ['/', '/a', '/b'], queued: 3, reason: expect.stringContaining('3 pages') });
    expect(site.hits).not.toContain('/c');
  });

  test('a token runs two at most, and a person who closes its session cancels it', async () => {
    const first = await stalled();
    const second = await stalled();
    await expect(ask({ url: (await siteOf({})).origin })).rejects.toMatchObject({ code: 'limit_reached' });
    await runtime.pipeline.run(PERSON, 'panel_close_session', { session: first.session.id });
    const reason = expect.stringContaining('closed by the person');
    expect(await ask({ id: first.id })).toMatchObject({ state: 'cancelled', reason, pageCount: 1 });

    // The person keeps a tab that they took over, past the crawl's end.
    const { control, tabs } = second.session;
    await control.takeOver(tabs[0]);
    second.answer();
    expect(await ask({ id: second.id, waitMs: 40_000 })).toMatchObject({ state: 'completed', pageCount: 2 });
    expect(second.session.isClosed).toBe(false);
    await control.handBack(tabs[0], 'done');
    await expect.poll(() => second.session.isClosed, SLOW).toBe(true);
  });

  test('a page whose tab a person takes over is read in another', async () => {
    const site = await siteOf({});
    let first;
    site.route('/', (_request, response) => {
      response.setHeader('content-type', 'text/html').setHeader('cache-control', 'no-store');
      if (first) response.end('Here');
      first ??= response;
    });
    const { id } = await ask({ url: site.origin });
    await expect.poll(() => site.hits, SLOW).toContain('/');
    const session = runtime.sessions.all.at(-1)!;
    void session.control.takeOver(session.tabs[0]);
    // Chromium's cache would keep the second request waiting for it.
    first.end('Held');
    expect(await ask({ id, waitMs: 40_000 })).toMatchObject({ state: 'completed', pages: [{ markdown: 'Here' }] });
    await session.close();
  });

  test("a person who watches a crawl's kind of browser can click in the frames of its later pages", async () => {
    const site = await siteOf({ '/frame': `<body onclick="fetch('/clicked')" style="height: 200px">` });
    site.serve('/', `<iframe src="${site.otherOrigin}/frame"></iframe>`);
    await runtime.sessions.throwaways.lend(CALLER, new AbortController().signal, {}, async (session) => {
      const tab = await session.openTab();
      const person = personAt(runtime);
      await session.openTab();
      const page = { session: session.id, tab: tab.id, url: site.origin };
      for (let visit = 0; visit < 2; visit++) await runtime.pipeline.run(CALLER, 'browser_navigate', page);
      await person.takeOver();
      await tab.cdp.send('Page.startScreencast', {});
      await expect.poll(() => person.click(60, 60).then(() => site.hits)).toContain('/clicked');
    });
  });

  test('ends with its MCP connection', async () => {
    const site = await siteOf({});
    site.route('/', () => undefined);
    const mcp = await connectHttp(runtime.origin, runtime.agentToken);
    const id = /^Crawl (\w+) running/.exec(await mcp.call('browser_crawl', { action: 'start', url: site.origin }))![1];
    await mcp.close();
    const reason = expect.stringContaining('connection');
    expect(await ask({ id, waitMs: 40_000 }, PERSON)).toMatchObject({ state: 'cancelled', reason });
    await expect.poll(() => runtime.sessions.all, SLOW).toEqual([]);
  });
});
