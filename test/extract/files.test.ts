import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pageText } from '../support/agent';
import { useExtractor } from './extractor';
import { ENCRYPTION, JAPANESE_FONT, pdfFile } from './pdfFile';

const { agent, reply, extract } = useExtractor();

let served = 0;
function serve(type: string, body: Buffer | string, headers = {}) {
  return agent.site.route(`/file${++served}`, (_request, response) =>
    response.writeHead(200, { 'content-type': type, ...headers }).end(body),
  );
}
const servePdf = (...made: Parameters<typeof pdfFile>) => serve('application/pdf', pdfFile(...made));
const navigate = (url: string) => agent.call('browser_navigate', { url });

describe('a PDF', () => {
  test('is read by navigating to it, and again by extracting', async () => {
    const opened = await navigate(servePdf(['(First)', '', '(Third)']));
    expect(opened).toContain('A PDF of 3 pages.\nPages with no text, blank or scanned: 2.');
    expect(pageText(opened)).toBe('[Page 1]\nFirst\n\n[Page 2]\n\n[Page 3]\nThird');
    expect(await extract({ format: 'text' })).toBe(pageText(opened));
    expect(await agent.snapshot()).toContain('The tab shows a PDF. Read it with browser_extract.');
    await expect(extract({ format: 'tables' })).rejects.toThrow(/^unsupported.*A PDF has no format tables/);
  });

  test('that Chromium printed gives its paragraphs, links and title', async () => {
    await agent.open('<title>Log</title><h1>Überfahrt</h1><p>One<br>two</p><p><a href="https://a.test/">Three</a></p>');
    await agent.call('browser_capture', { path: 'log.pdf' });
    const url = serve('application/octet-stream', await readFile(join(agent.runtime.root, 'log.pdf')));
    expect(await extract({ url })).toBe('Überfahrt\n\nOne\ntwo\n\nThree');
    expect(await extract({ url, format: 'links' })).toContain('https://a.test/');
    expect(await extract({ url, format: 'metadata' })).toMatch(/title: Log[^]*pages: 1/);
  });

  test('in Japanese, with no font inside', async () => {
    expect(await extract({ url: servePdf(['<93fa967b>'], { font: JAPANESE_FONT }) })).toBe('日本');
  });

  test('behind a login is fetched with the cookie', async () => {
    await agent.open('In', { 'set-cookie': 'key=1' });
    const url = agent.site.route('/private', ({ headers }, response) => response.end(pdfFile([`(${headers.cookie})`])));
    expect(await extract({ url })).toBe('key=1');
  });

  test('that was downloaded is read by its path, without a second request', async () => {
    await agent.open('Before');
    const url = serve('application/pdf', pdfFile(['(Invoice)']), { 'content-disposition': 'attachment' });
    const opened = await navigate(url);
    expect(opened).toContain('pass its path as url to browser_extract');
    const path = /Downloaded .* to (.*)/.exec(opened + (await agent.snapshot()))?.[1];
    expect(await extract({ url: path })).toBe('Invoice');
    expect(agent.site.hits.filter((hit) => url.endsWith(hit))).toHaveLength(1);
  });

  test('that a script made is read from its tab', async () => {
    const bytes = JSON.stringify(pdfFile(['(Made here)']).toString());
    await agent.open(
      `<button>Make</button><script>onclick = () => open(URL.createObjectURL(new Blob([${bytes}], { type: 'application/pdf' })))</script>`,
    );
    const tab = /New tab (\w+)/.exec(await agent.act({ action: 'click', text: 'Make' }))?.[1];
    await expect.poll(() => extract({ tab })).toBe('Made here');
    await agent.call('browser_page', { action: 'close', tab });
  });

  test.each([
    ['scanned', () => servePdf(['', '']), /no text: it is probably a scan/],
    ['encrypted', () => servePdf(['(x)'], { trailer: ENCRYPTION }), /encrypted, and needs a password/],
    ['damaged', () => serve('application/pdf', '%PDF-1.4 and no more'), /damaged or incomplete/],
    ['too long', () => servePdf(Array(2001).fill('(x)')), /over 2000 pages/],
  ])('that is %s says so', async (_kind, make, message) => {
    const url = make();
    await expect(extract({ url })).rejects.toThrow(message);
    expect(await navigate(url)).toMatch(message);
  });
});

describe('a text file', () => {
  const TEXT = '# Café *ü*\n  <b>indented</b>';

  test.each([
    ['text/plain', TEXT],
    ['text/markdown; charset=utf-8', `\ufeff${TEXT.replace('\n', '\r\n')}`],
    ['text/plain; charset=iso-8859-1', Buffer.from(TEXT, 'latin1')],
    ['text/plain; charset=utf-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ])('as %s reads as it is, in the tab and by url', async (type, body) => {
    const url = serve(type, body);
    expect(await extract({ url })).toBe(TEXT);
    await navigate(url);
    expect(await extract()).toBe(TEXT);
  });

  test.each([
    ['application/json', '{"a_b": ["é"]}'],
    ['application/xml', '<a>\n  <b c="1"/>\n</a>'],
  ])('as %s reads as its source', async (type, body) => {
    await navigate(serve(type, body));
    expect(await extract()).toBe(body);
  });

  test('that a new tab downloads is what that tab gives', async () => {
    const tab = /\bt\d+/.exec(await agent.call('browser_page', { action: 'open' }))?.[0];
    await agent.call('browser_navigate', { url: serve('text/csv', 'a,b\n1,2'), tab });
    expect(await extract({ tab })).toBe('a,b\n1,2');
  });

  test('in another encoding than it says is reported', async () => {
    expect(await reply({ url: serve('text/plain', Buffer.from(TEXT, 'latin1')) })).toContain('not all valid UTF-8');
  });
});

test.each([
  ['a page', () => agent.site.page('Hello'), /^invalid_input.*browser_navigate/],
  ['a binary file', () => serve('application/zip', Buffer.from([80, 75, 0, 0])), /^unsupported.*neither a PDF nor/],
  ['a missing file', () => `${agent.site.origin}/missing.pdf`, /^network_error.*HTTP 404/],
  ['a huge file', () => serve('text/plain', Buffer.alloc(51 * 1024 * 1024, 'a')), /^too_large/],
  ['a local file', () => `file://${agent.runtime.root}/log.pdf`, /^blocked_by_policy/],
])('%s as url is refused', async (_kind, make, message) => {
  await expect(extract({ url: make() })).rejects.toThrow(message);
});
