import { expect, test } from 'vitest';
import { parseDomain, refusalOf, rulesOf } from '../../src/policy/domainRules';

const isDenied = (entry: string, url: string) =>
  refusalOf(rulesOf('a test', { deny: [entry] }), new URL(url)) !== undefined;

test.each([
  ['example.com', 'https://example.com/', true],
  ['example.com', 'wss://a.b.example.com:8443/', true],
  ['example.com', 'https://EXAMPLE.com./', true],
  ['example.com', 'https://good.org@example.com/', true],
  ['example.com', 'https://myexample.com/', false],
  ['example.com', 'https://example.com.evil.org/', false],
  ['*.example.com', 'https://www.example.com/', true],
  [' HTTPS://Example.com/ ', 'http://example.com/', true],
  ['bücher.de', 'https://xn--bcher-kva.de/', true],
  ['xn--bcher-kva.de', 'https://BÜCHER.de/', true],
  ['localhost:3000', 'http://localhost:3000/', true],
  ['localhost:3000', 'http://localhost:3001/', false],
  ['203.0.113.7', 'http://3405803783/', true],
  ['203.0.113.7', 'http://[::ffff:203.0.113.7]/', true],
  ['*', 'https://example.org/', true],
])('denying %j, %s is denied: %s', (entry, url, expected) => {
  expect(isDenied(entry, url)).toBe(expected);
});

test.each([
  ['example.com/admin', 'whole hosts'],
  ['10.0.0.0/8', 'not paths or ranges'],
  ['exam*.com', 'only for all subdomains'],
  ['a.com b.com', 'one name for each entry'],
  ['3000', 'one name for each entry'],
  ['a.com:70000', 'from 1 to 65535'],
])('%j is refused', (entry, cause) => {
  expect(() => parseDomain(entry)).toThrow(cause);
});
