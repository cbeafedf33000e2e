import { expect, test } from 'vitest';
import { isListed, parseEntry } from '../../src/bridge/allowlist';

test.each([
  ['example.com', 'https://app.example.com/a', true],
  [' *.Example.com ', 'http://example.com:8080/', true],
  ['example.com', 'https://notexample.com/', false],
  ['example.com', 'https://example.com.evil.test/', false],
  ['example.com', 'https://example.com@evil.test/', false],
  ['https://example.com', 'http://example.com/', false],
  ['localhost:3000', 'http://localhost:3001/', false],
  ['example.com:80', 'https://example.com/', false],
  ['example.com:443', 'https://example.com/', true],
  ['https://example.com/docs/*', 'https://example.com/docs', true],
  ['example.com/docs', 'https://example.com/docs/a?b', true],
  ['example.com/docs', 'https://example.com/docs-private', false],
  ['bücher.example', 'https://xn--bcher-kva.example/', true],
  ['example.com', 'file://example.com/etc', false],
])('the entry %s on %s gives %s', (entry, url, expected) => {
  expect(isListed([entry], url)).toBe(expected);
});

test.each(['*', '', 'chrome://settings', 'a*b.com', 'me@example.com'])('"%s" is no entry', (line) => {
  expect(parseEntry(line)).toBeUndefined();
});
