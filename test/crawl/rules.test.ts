import { mkdtemp, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { Frontier } from '../../src/research/crawl/frontier';
import { retryAfterMs } from '../../src/research/crawl/pace';
import { matchesPattern } from '../../src/research/crawl/patterns';
import { saysNofollow } from '../../src/research/crawl/robots';
import { MAX_SITEMAP_BYTES, parseSitemap } from '../../src/research/crawl/sitemaps';
import { fileStemOf, savePage } from '../../src/store/savePage';

test.each([
  ['/docs', '/docs/a', true],
  ['/docs', '/old/docs', false],
  ['docs', '/old/docs', true],
  ['/docs/**/api', '/docs/v1/api/x', true],
  ['*.pdf$', '/a.pdf', true],
  ['*.pdf$', '/a.pdf?x', false],
  ['/a$', '/a', true],
  ['/ab*b$', '/ab', false],
  ['?page=', '/list?page=2', true],
  ['/café', '/café/menu', true],
  ['https://example.com/a*', '/ab', true],
  [`/${'*a'.repeat(200)}b`, `/${'a'.repeat(1900)}`, false],
])('pattern %# is matched as in robots.txt', (pattern, path, matches) => {
  expect(matchesPattern(new URL(path, 'https://example.com'), pattern)).toBe(matches);
});

test.each([
  ['NONE', true],
  ['noindex nofollow', true],
  ['noindex', false],
  ['max-image-preview: none', false],
  ['otherbot: noindex, nofollow', false],
  ['otherbot: noindex, tiller: nofollow', true],
  ['unavailable_after: Friday, 25 Jun 2030 15:00:00 GMT, nofollow', true],
])('%j says nofollow: %s', (line, says) => expect(saysNofollow([line])).toBe(says));

test('Retry-After is seconds or a date', () => {
  const now = Date.parse('2030-01-01T00:00:00Z');
  const headers = ['7', 'Tue, 01 Jan 2030 00:00:09 GMT', 'Mon, 01 Jan 2029 00:00:00 GMT', 'soon'];
  expect(headers.map((header) => retryAfterMs(header, now))).toEqual([7000, 9000, 0, undefined]);
});

test('a sitemap may be sloppy, but expands no entity and unpacks only so far', async () => {
  const xml = `\ufeff<!DOCTYPE u [<!ENTITY e "big">]><s:urlset><s:url><s:loc> http://a/?x=1&y=2 </s:loc>
    <image:image><image:loc>http://a/picture</image:loc></image:image></s:url>
    <url><loc><![CDATA[http://a/b]]></loc></url><url><loc>http://a/&e;</loc></url>`;
  expect((await parseSitemap(Buffer.from(xml))).pages).toEqual(['http://a/?x=1&y=2', 'http://a/b', 'http://a/&e;']);
  await expect(parseSitemap(gzipSync(Buffer.alloc(MAX_SITEMAP_BYTES + 1)))).rejects.toThrow('unpacks to more');
});

test('a numbered family does not crowd out a deeper page', () => {
  const frontier = new Frontier();
  for (let page = 0; page < 50; page++) frontier.add({ url: new URL(`http://a/list/${page}`), depth: 1 });
  frontier.add({ url: new URL('http://a/about'), depth: 2 });
  const order = Array.from({ length: 51 }, () => frontier.take()?.url.pathname);
  expect([order.indexOf('/about'), new Set(order).size]).toEqual([10, 51]);
});

test.each([
  ['/', '001-index'],
  ['/Docs/Intro.html?v=2', '001-docs-intro-v-2'],
  ['/..%2f..%5c.git/config', '001-git-config'],
  ['/CON', '001-con'],
  ['/x.instructions', '001-x-instructions'],
  ['/%E0%A4%A/%00', '001-e0-a4-a-00'],
  [`/${'𠀀'.repeat(300)}`, `001-${'𠀀'.repeat(55)}`],
])('address %# gets a safe file name', (path, stem) => expect(fileStemOf(`http://a${path}`, 0)).toBe(stem));

test('saving replaces no file, and writes through no link', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'tiller-test-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, '001-a.md'), 'Mine');
  await symlink(join(folder, 'elsewhere'), join(folder, '001-a.2.md'));
  const file = await savePage(folder, { url: 'http://a/a', title: 'One\n---', markdown: 'Text' }, 0);
  expect(basename(file)).toBe('001-a.3.md');
  const saved = '---\nurl: "http://a/a"\ntitle: "One\\n---"\nuntrustedContent: true\n---\n\nText\n';
  expect([await readFile(file, 'utf8'), await readFile(join(folder, '001-a.md'), 'utf8')]).toEqual([saved, 'Mine']);
  expect(await readdir(folder)).not.toContain('elsewhere');
});
