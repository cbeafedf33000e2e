import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { TillerError } from '../../src/protocol/errors';
import { optionsSchema } from '../../src/protocol/options';
import { distinctPages } from '../../src/research/evidence/distinctPages';
import { fitBudget } from '../../src/research/evidence/fitBudget';
import { passagesOf } from '../../src/research/evidence/passages';
import { rank } from '../../src/research/evidence/rank';
import { pageKey, withoutTracking } from '../../src/research/sameAddress';
import { CoolDowns } from '../../src/research/search/coolDowns';
import { destinationOf } from '../../src/research/search/links';
import { providersOf, queryUrl } from '../../src/research/search/providers';
import { withTimeLimit } from '../../src/research/withTimeLimit';
import { parseLayer } from '../../src/runtime/config/layer';
import { readWorkspaceLayer } from '../../src/runtime/config/workspaceRules';

describe('the options', () => {
  const layerOf = (values: Record<string, unknown>) => ({ values, baseDir: '/', nameOf: (key: string) => key });
  const addresses = (values: Record<string, unknown>) =>
    providersOf({ ...optionsSchema.parse(values), dataDir: '' }).map((provider) => queryUrl(provider, 'a&b').href);

  test('choose the providers and their order', () => {
    expect(addresses({ searxngUrl: 'http://localhost:8888/searx' })).toEqual([
      'http://localhost:8888/searx/search?q=a%26b',
      'https://www.bing.com/search?setlang=en&q=a%26b',
      'https://html.duckduckgo.com/html/?q=a%26b',
      'https://www.google.com/search?hl=en&q=a%26b',
    ]);
    expect(addresses({ searchProviders: ['searxng', 'google=https://g.example/s?gl=de'] })).toEqual([
      'https://g.example/s?gl=de&q=a%26b',
    ]);
  });

  test.each([
    { searchProviders: 'bing,yahoo' },
    { searchProviders: 'bing=file:///a' },
    { searxngUrl: 'localhost:8888' },
  ])('refuse %j', (values) => expect(() => parseLayer(layerOf(values))).toThrow(/is not valid: expected/));

  test("are not a workspace's to set", () => {
    const warnings: string[] = [];
    const layer = layerOf({ searxngUrl: 'http://localhost:1', searchProviders: ['bing'] });
    const request = readWorkspaceLayer(layer, { userFile: 'mine', warn: (message) => warnings.push(message) });
    expect({ ...request.free, ...request.narrow({ ...optionsSchema.parse({}), dataDir: '' }) }).toEqual({});
    expect(warnings).toHaveLength(2);
  });
});

test.each([
  [
    'https://shop.example/url?q=https://other.example/',
    { kind: 'result', url: 'https://shop.example/url?q=https://other.example/' },
  ],
  ['https://www.google.co.uk/url?q=&url=https%3A%2F%2Fa.example%2F', { kind: 'result', url: 'https://a.example/' }],
  ['/url?q=https://docs.google.com/document/d/1', { kind: 'result', url: 'https://docs.google.com/document/d/1' }],
  ['/url?q=https://www.google.com/chrome/', { kind: 'result', url: 'https://www.google.com/chrome/' }],
  ['/url?q=javascript:alert(1)', { kind: 'own' }],
  ['/url?q=/search%3Fq%3Da', { kind: 'own' }],
  ['https://www.bing.com/ck/a?u=zz', { kind: 'opaque' }],
  ['https://www.googleadservices.com/pagead/aclk', { kind: 'ad' }],
])('the link %s leads to %j', (link, destination) => {
  expect(destinationOf(link, 'https://www.google.com/search?q=a')).toMatchObject(destination);
});

test('a cool-down ends, grows with each failure in a row, and is forgotten after a success', () => {
  const coolDowns = new CoolDowns();
  coolDowns.begin('a', 'error', 0);
  coolDowns.begin('a', 'error', 1);
  expect([coolDowns.of('a', 59_999)?.until, coolDowns.of('a', 60_000), coolDowns.of('b', 0)]).toEqual([
    60_000,
    undefined,
    undefined,
  ]);
  coolDowns.begin('a', 'error', 60_000);
  expect(coolDowns.of('a', 60_000)?.until).toBe(180_000);
  coolDowns.end('a');
  coolDowns.begin('a', 'challenge', 0);
  expect(coolDowns.of('a', 0)).toMatchObject({ until: 300_000, isRefusal: true });
});

test('addresses are the same page only where the difference cannot matter', () => {
  const same = [
    'https://a.example/x?b=1&c=2',
    'http://www.a.example/x/?c=2&utm_medium=m&b=1#top',
    'https://A.example/x/index.html?b=1&c=2&msclkid=1',
  ];
  const others = [
    'https://a.example/x?b=1',
    'https://a.example/x?b=1&ref=main',
    'https://a.example/X?b=1',
    'https://a.example/x?b=1#/route',
    'https://a.example:8443/x?b=1',
  ];
  expect(new Set(same.map(pageKey)).size).toBe(1);
  expect(new Set(others.map(pageKey)).size).toBe(others.length);
  expect(withoutTracking(new URL('https://a.example/?sig=a%20b~&utm_id=1&flag#top')).href).toBe(
    'https://a.example/?sig=a%20b~&flag#top',
  );
});

test("a page cannot displace another site's by naming its canonical address", () => {
  const page = (url: string, canonical: string) => ({ url, askedUrl: url, canonical, markdown: url });
  const pages = [
    page('https://copy.example/a', 'https://real.example/a'),
    page('https://real.example/a?print', 'https://real.example/a'),
  ];
  expect(distinctPages(pages)).toHaveLength(2);
  const withOriginal = distinctPages([...pages, page('https://real.example/a', 'https://real.example/a')]);
  expect(withOriginal).toMatchObject([{ url: 'https://real.example/a', duplicates: pages.map(({ url }) => url) }]);
});

describe('passages', () => {
  test('know their headings, and leave code as it is', () => {
    const code = '```\n# no heading\n\n[a](http://b.example/)\n```';
    const markdown = `Intro\n\n# [\`top\`](http://a.example/) ¶\n\n## \\_\\_one\\_\\_\n\n${code}\n\n## Two\n\n[![A](http://a.example/a.png)](http://a.example/)See [\`x[0]\`](http://a.example/\\(b\\)) and \`[f](x:y)\`.`;
    expect(passagesOf(markdown, 500)).toEqual([
      { headings: [], text: 'Intro' },
      { headings: ['top', '__one__'], text: code },
      { headings: ['top', 'Two'], text: 'See `x[0]` and `[f](x:y)`.' },
    ]);
  });

  test.each([
    ['sentences', 'One sentence of some words. '.repeat(200)],
    ['lines', '- an item\n'.repeat(300)],
    ['unspaced text', '潮は月の引力で起こる。'.repeat(200)],
    ['emoji', `a${'🌊'.repeat(999)}`],
  ])('of long %s are whole, bounded and word for word', (_kind, markdown) => {
    const texts = passagesOf(markdown, 300).map(({ text }) => text);
    expect(texts.filter((text) => text.length > 300 || !markdown.includes(text) || /\p{Cs}/u.test(text))).toEqual([]);
    expect(texts.join('').replace(/\s/g, '')).toBe(markdown.replace(/\s/g, ''));
  });
});

describe('ranking', () => {
  const sections = {
    camel: 'Call `getElementById` once.',
    snake: 'Set `max_retry_count` in \\_\\_init\\_\\_.',
    words: 'The count of each element, at its max.',
    japanese: '東京都の天気は晴れです。',
    kyoto: '京都は東にはない。',
    chinese: '月球的引力造成潮汐。',
    korean: '서울의 날씨는 맑습니다.',
    accents: 'Un café à Montréal.',
    plus: 'Templates in C++ are large.',
    plain: 'Templates in C are macros.',
    stems: 'Cancelling connections.',
  };
  const markdown = Object.entries(sections)
    .map(([name, text]) => `## _${name}\n\n${text}`)
    .join('\n\n');
  const pages = [{ url: 'u', title: '', markdown }];

  test.each([
    ['getElementById', 'camel'],
    ['get element by id', 'camel'],
    ['maxRetryCount', 'snake'],
    ['__init__', 'snake'],
    ['東京の天気', 'japanese'],
    ['潮汐', 'chinese'],
    ['서울 날씨', 'korean'],
    ['cafe montreal', 'accents'],
    ['C++ templates', 'plus'],
    ['how is the connection cancelled site:count.element.max', 'stems'],
  ])('finds %s', async (query, name) => {
    expect((await rank(pages, [query], 500))[0]?.[0]?.heading).toBe(`_${name}`);
  });

  test('a budget too small for the best chunk gives its start', () => {
    const chunk = { query: 'q', url: 'u', title: '', heading: '', score: 1, text: 'Some words here. '.repeat(30) };
    const { chunks, omitted } = fitBudget(
      [[chunk, { ...chunk, text: 'Less apt.' }]],
      150,
      ({ text }) => text.length + 20,
    );
    expect([chunks.map(({ text }) => text), omitted]).toEqual([['Some words here. '.repeat(7).trim()], 1]);
  });
});

test('a time limit holds on to nothing that was read within it', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage: () => void = runInNewContext('gc');
  const lateness = new TillerError('timeout', 'Late.');
  const read = async () => ({ markdown: 'A long page' });
  const page = new WeakRef(await withTimeLimit(new AbortController().signal, 60_000, lateness, read));
  const isKept = () => {
    collectGarbage();
    return page.deref() !== undefined;
  };
  await expect.poll(isKept).toBe(false);
});
