import { expect, test } from 'vitest';
import { createLogger, scrubSecrets } from '../../src/runtime/logger';

function capture(options: Partial<Parameters<typeof createLogger>[0]> = {}) {
  const lines: string[] = [];
  const log = createLogger({ logLevel: 'info', logFormat: 'text', ...options }, (line) => lines.push(line));
  return { log, lines };
}

test.each([
  ['debug', 4],
  ['warn', 2],
  ['silent', 0],
] as const)('level %s lets %i levels through', (logLevel, count) => {
  const { log, lines } = capture({ logLevel });
  for (const level of ['debug', 'info', 'warn', 'error'] as const) log[level]('hello');
  expect(lines).toHaveLength(count);
});

test('a text line has the time, level, message and fields', () => {
  const { log, lines } = capture();
  log.warn('Session closed', { id: 's1', why: 'idle too long', tabs: 2, gone: undefined });
  expect(lines[0]).toMatch(/^\d{4}-\S+Z WARN Session closed id=s1 why="idle too long" tabs=2$/);
});

test('a JSON line masks secret fields, and no field replaces its own keys', () => {
  const { log, lines } = capture({ logFormat: 'json' });
  log.info('Joined', { level: 'error', agentToken: 'abc', tokenName: 'agent', url: 'ws://h/?token=abc' });
  expect(JSON.parse(lines[0])).toEqual({
    time: expect.any(String),
    level: 'info',
    message: 'Joined',
    agentToken: '***',
    tokenName: 'agent',
    url: 'ws://h/?token=***',
  });
});

test.each([
  ['sent Bearer abc.DEF-1= twice', 'sent Bearer *** twice'],
  ['Proxy-Authorization: Basic YTpi', 'Proxy-Authorization: ***'],
  ['Cookie: a=1; b=2', 'Cookie: ***'],
  ['http://h/dashboard#token=abc', 'http://h/dashboard#token=***'],
  ['http://h/?access_token=abc&page=2', 'http://h/?access_token=***&page=2'],
  ['http://h/?next=%2F%3Ftoken%3Dabc', 'http://h/?next=%2F%3Ftoken%3D***'],
  ['via http://ann:p@ss@proxy:8080/a@b', 'via http://***@proxy:8080/a@b'],
  ['serve --token abc --port 1', 'serve --token *** --port 1'],
  ['{"password":"a \\" b","n":1}', '{"password":"***","n":1}'],
  ['The bearer token is missing. See http://h/a@b', 'The bearer token is missing. See http://h/a@b'],
])('scrubs %s', (text, expected) => {
  expect(scrubSecrets(text)).toBe(expected);
});

test.each(['text', 'json'] as const)('a value cannot forge a %s line', (logFormat) => {
  const { log, lines } = capture({ logFormat });
  const forged = 'a\r\nERROR b\u2028c\u0085d\u001b[2K';
  log.info(forged, { [forged]: forged });
  expect([...lines, scrubSecrets(forged)].join('')).toMatch(/^[ -~]+$/);
  if (logFormat === 'json') expect(JSON.parse(lines[0]).message).toBe(forged);
});
