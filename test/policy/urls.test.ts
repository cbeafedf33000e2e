import { expect, test } from 'vitest';
import { toNavigableUrl } from '../../src/policy/urls';

test.each([
  ['example.com', 'https://example.com/'],
  [' Example.com/a?b=c@d#e\n', 'https://example.com/a?b=c@d#e'],
  ['example.com:8443', 'https://example.com:8443/'],
  ['example.com:80', 'http://example.com/'],
  ['//example.com/a', 'https://example.com/a'],
  ['HTTP://me:pw@example.com', 'http://me:pw@example.com/'],
  ['localhost', 'http://localhost/'],
  ['localhost:5173/app', 'http://localhost:5173/app'],
  ['localhost:443', 'https://localhost/'],
  ['app.localhost:3000', 'http://app.localhost:3000/'],
  ['my_service:8080', 'http://my_service:8080/'],
  ['printer.local', 'http://printer.local/'],
  ['192.168.1.5:3000', 'http://192.168.1.5:3000/'],
  ['[::1]:3000', 'http://[::1]:3000/'],
  ['About:Blank', 'about:blank'],
])('%j opens %s', (input, href) => expect(toNavigableUrl(input).href).toBe(href));

test.each([
  'file:///etc/hosts',
  'FILE:/etc/hosts',
  'javascript:1',
  ' JavaScript:alert(1)',
  'data:text/html,hi',
  'blob:https://example.com/1',
  'chrome://settings',
  'about:version',
  'view-source:https://example.com',
  'ws://example.com',
  'mailto:a@example.com',
  'tel:123',
])('%j is blocked', (input) => {
  expect(() => toNavigableUrl(input)).toThrow(expect.objectContaining({ code: 'blocked_by_policy' }));
});

test.each([
  '',
  'two words',
  'java\nscript:alert(1)',
  'http://',
  'https://a b',
  '/login',
  './index.html',
  'me@example.com',
  '3000',
  'localhost:99999',
  'localhost:port',
  '???',
  '!!!',
])('%j is no URL', (input) => {
  expect(() => toNavigableUrl(input)).toThrow(expect.objectContaining({ code: 'invalid_input' }));
});

test('a URL past the limit is refused with a short message', () => {
  expect(() => toNavigableUrl(`https://example.com/${'a'.repeat(3_000_000)}`)).toThrow(/^The URL is longer.{0,80}$/);
});
