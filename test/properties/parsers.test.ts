import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseEntry as parseAllowlistEntry } from '../../src/bridge/allowlist';
import { parseChord } from '../../src/browser/actions/keys';
import { parseRef } from '../../src/browser/target';
import * as settings from '../../src/commands/emulate/parseSettings';
import { parseHeaders } from '../../src/commands/headerInput';
import { UpstreamSettings } from '../../src/egress/upstreamSettings';
import { rulesOf, stylesIn } from '../../src/locate/cssRules';
import { parseErrorStack } from '../../src/locate/errorStack';
import { SourceMap } from '../../src/locate/sourceMap';
import { segmentsOf } from '../../src/locate/sourceNames';
import { parseDomain } from '../../src/policy/domainRules';
import { parseHostEntry } from '../../src/policy/hostList';
import { parsePairingCode } from '../../src/protocol/bridge';
import { TillerError } from '../../src/protocol/errors';
import { parseSitemap } from '../../src/research/crawl/sitemaps';
import { destinationOf } from '../../src/research/search/links';
import { splitList } from '../../src/runtime/config/optionText';
import { parseSecretName, parseSecretOrigin } from '../../src/secrets/secretInput';
import { parseEntry, parseHead } from '../../src/store/audit/auditFormat';
import { parseProfileName } from '../../src/store/profiles';
import { readSettingsFile } from '../../src/store/readSettingsFile';
import { readRunFile } from '../../src/store/runFile';
import { parseSite } from '../../src/store/siteGrants';
import { parseStorageState } from '../../src/store/storageState';
import { temporaryFolder } from '../egress/fixtures';
import { anyText, damaged, runs } from './check';

let folder: string;
const saved = (name: string, read: (path: string) => unknown) => (text: string) => {
  writeFileSync(join(folder, name), text);
  return read(join(folder, name));
};
const upstream = (env: Record<string, string>) => new UpstreamSettings(env);
const HASH = 'a'.repeat(64);
const COOKIE = { name: 'a', value: 'b', domain: 'a.test', path: '/', expires: -1, sameSite: 'Lax' };
const RUN = JSON.stringify({
  format: 'tiller-run',
  version: 1,
  steps: [{ action: 'navigate', value: 'http://a.test/' }],
});
const STATE = { cookies: [COOKIE], origins: [{ origin: 'https://a.test', localStorage: [{ name: 'a', value: 'b' }] }] };

/** Each with a sample that it understands. */
const PARSERS: Record<string, [(text: string) => unknown, string]> = {
  domain: [parseDomain, 'https://*.example.com:8443/'],
  'allowed host': [parseHostEntry, 'http://[::1]:3000/'],
  site: [parseSite, 'https://www.example.com/'],
  "bridge's allowlist": [parseAllowlistEntry, 'https://*.example.com:80/docs/*'],
  'pairing code': [parsePairingCode, `ws://127.0.0.1:3210/bridge#${HASH}`],
  chord: [parseChord, 'Control+Shift+ArrowLeft'],
  ref: [parseRef, '[e12]'],
  header: [(text) => parseHeaders([text]), 'X-Name: a value'],
  viewport: [settings.parseViewport, '390x844'],
  locale: [settings.parseLocale, 'de_DE'],
  timezone: [settings.parseTimezone, 'Europe/Berlin'],
  position: [settings.parsePosition, '48.86, 2.35, 10'],
  credentials: [settings.parseCredentials, 'user:pass:word'],
  'secret name': [parseSecretName, 'SHOP_PASSWORD'],
  'secret origin': [parseSecretOrigin, 'https://example.com:8443'],
  'profile name': [parseProfileName, 'work-2'],
  list: [splitList, 'a.test, b.test'],
  'upstream proxy': [(text) => upstream({ HTTPS_PROXY: text }).proxyFor(true), 'http://u:p%40@proxy.test:3128'],
  'proxy exception': [
    (text) => upstream({ HTTPS_PROXY: 'proxy.test', NO_PROXY: text }).covers({ host: '10.0.0.1', port: 80 }),
    '.a.test:80, 10.0.0.0/8,[::1]',
  ],
  stack: [parseErrorStack, 'Error: x\n    at async run (http://a.test/a.js:10:5)'],
  'source map': [
    (text) => SourceMap.parse(text, 'http://a.test/a.map')?.originalAt({ line: 0, column: 4 }),
    '{"version":3,"sources":["a.ts"],"names":["n"],"mappings":"AAAA,IAAIA;AACA"}',
  ],
  'source name': [segmentsOf, 'webpack://app/./src/a%20b.ts?x=1'],
  'style sheet': [
    (text) => rulesOf(stylesIn(text)),
    '<style>@media (x) { a[b="}"] { c: d; /* e */ & f { g: h } } }</style>',
  ],
  sitemap: [(text) => parseSitemap(Buffer.from(text)), '<urlset><url><loc>http://a.test/?a&amp;b</loc></url></urlset>'],
  "search result's link": [
    (text) => destinationOf(text, 'https://duckduckgo.com/html/'),
    'https://duckduckgo.com/l/?uddg=https%3A%2F%2Fa.test%2F',
  ],
  'audit entry': [
    parseEntry,
    JSON.stringify({ v: 1, seq: 1, at: '2026-01-01', event: 'call', prev: HASH, hash: HASH }),
  ],
  'audit head': [parseHead, JSON.stringify({ version: 1, seq: 1, hash: HASH, size: 9, file: 1 })],
  'storage state': [(text) => parseStorageState(text, 'state.json'), JSON.stringify(STATE)],
  'JSON settings': [saved('a.json', readSettingsFile), '{ // Note\n "port": 1, "allowedHosts": ["a", "b",] }'],
  'TOML settings': [saved('a.toml', readSettingsFile), 'port = 1 # Note\n[[tokens]]\nallow = ["a", "b"]'],
  run: [saved('run.json', readRunFile), RUN],
};

test.each(Object.entries(PARSERS))('a damaged %s is read, or refused with a code', async (_name, [parse, sample]) => {
  folder = temporaryFolder();
  expect(await parse(sample)).toBeDefined();
  const property = fc.asyncProperty(fc.oneof(damaged(sample), damaged(sample), anyText), async (text) => {
    try {
      await parse(text);
    } catch (error) {
      if (!(error instanceof TillerError)) throw error;
    }
  });
  await fc.assert(property, runs(300));
});
