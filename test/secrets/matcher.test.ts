import { describe, expect, test } from 'vitest';
import { isSameSite } from '../../src/browser/secrets/egressFindings';
import { parseSecretName, parseSecretOrigin, parseSecretValue } from '../../src/secrets/secretInput';
import { UsedSecrets } from '../../src/secrets/usedSecrets';
import { LEAK, VALUE } from './values';

function used(value: string) {
  const secrets = new UsedSecrets();
  secrets.add({ name: 'SHOP_KEY', origin: 'https://shop.example', value });
  return secrets;
}

describe('a used secret', () => {
  const base64 = (text: string) => Buffer.from(text).toString('base64');

  test.each([
    ['as it is', VALUE],
    ['in capitals', VALUE.toUpperCase()],
    ['in an address', encodeURIComponent(VALUE)],
    ['in an address within an address', encodeURIComponent(encodeURIComponent(VALUE))],
    ['in a form', new URLSearchParams({ key: VALUE }).toString()],
    ['in JSON within JSON', JSON.stringify(JSON.stringify({ key: VALUE }))],
    ['in HTML', VALUE.replace('&', '&amp;').replaceAll('"', '&quot;').replace('ä', '&#228;')],
    ['in hex', Buffer.from(VALUE).toString('hex')],
    ...['', 'a', 'ann:', 'ann::'].map((lead) => [`in base64 after "${lead}"`, base64(`${lead}${VALUE}!`)]),
    ['in base64url', Buffer.from(VALUE).toString('base64url')],
    ["in btoa's Latin-1", btoa(VALUE)],
    ['in base64 of JSON', base64(JSON.stringify({ key: VALUE }))],
  ])('is found and masked %s', (_name, written) => {
    const secrets = used(VALUE);
    expect(secrets.firstIn(written)?.name).toBe('SHOP_KEY');
    const masked = secrets.mask(`before ${written} after`);
    expect(masked).toMatch(/^before .*\[withheld\].* after$/);
    expect(masked).not.toMatch(LEAK);
  });

  test('is masked where a text was cut short', () => {
    expect(used(VALUE).mask(`Key: ${VALUE.slice(0, 15)}…`)).toBe('Key: [withheld]…');
  });

  test('is found at its greatest length, and in groups if it is a number', () => {
    const long = Array.from({ length: 300 }, (_, index) => `k${index}`.padEnd(4, '-')).join('');
    expect(used(long).mask(long).replaceAll('[withheld]', '')).toBe('');
    expect(used('123456789012').mask('1234 5678 9012')).toBe('[withheld]');
  });

  test("leaves longer words and Tiller's own marks alone if it is short", () => {
    expect(used('page').mask('<untrusted-page> pages page')).toBe('<untrusted-page> pages [withheld]');
  });
});

test.each([
  ['a name with a space', () => parseSecretName('my key'), /not a name/],
  ['an origin without a scheme', () => parseSecretOrigin('shop.example'), /with its scheme/],
  ['an origin with a wildcard', () => parseSecretOrigin('https://*.shop.example'), /one origin/],
  ['an origin with a login', () => parseSecretOrigin('https://shop.example@other.example'), /no login/],
  ['a short value', () => parseSecretValue('abc'), /at least 4/],
  ['a long value', () => parseSecretValue('a'.repeat(1201)), /at most 1200/],
  ['two lines', () => parseSecretValue('first\nsecond'), /one line/],
])('refuses %s', (_name, parse, message) => {
  expect(parse).toThrow(message);
});

test.each([
  ['https://www.shop.co.uk', 'https://api.shop.co.uk:8443/', true],
  ['https://shop.co.uk', 'wss://shop.co.uk/', true],
  ['https://shop.co.uk', 'https://other.co.uk/', false],
  ['https://shop.co.uk', 'http://shop.co.uk/', false],
  ['https://ann.github.io', 'https://bob.github.io/', false],
  ['http://192.0.2.1', 'http://198.51.2.1/', false],
])('what belongs to %s stays on its site at %s: %s', (home, url, isSame) => {
  expect(isSameSite(home, new URL(url))).toBe(isSame);
});
