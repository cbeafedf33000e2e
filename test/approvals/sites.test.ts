import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { amountsIn } from '../../src/policy/consequences';
import { kindOfWords } from '../../src/policy/consequenceWords';
import { sensitivityOf } from '../../src/policy/sensitiveSites';
import { listGrants, parseSite } from '../../src/store/siteGrants';
import { runtimeSetUp } from '../support/runtime';
import { runTiller } from '../support/tillerProcess';

test.each([
  ['secure.chase.com', { kind: 'banking', domain: 'chase.com' }],
  ['login.examplebank.co.uk', { kind: 'banking', domain: 'examplebank.co.uk' }],
  ['first.bank', { kind: 'banking', domain: 'first.bank' }],
  ['mychart.example.org', { kind: 'health', domain: 'mychart.example.org' }],
  ['accounts.google.com', { kind: 'identity', domain: 'accounts.google.com' }],
  ...['www.google.com', 'purchase.com', 'foodbank.org', 'localhost', '127.0.0.1'].map((host) => [host, undefined]),
] as [string, object][])('the sensitivity of %s', (host, expected) => expect(sensitivityOf(host)).toEqual(expected));

test.each([
  ['Place your order', 'pay'],
  ['Supprimer', 'delete'],
  ['deleteRow', 'delete'],
  ['メールを送信', 'send'],
  ['Payload', undefined],
  ['Log in with PayPal', undefined],
])('the words %s', (words, kind) => expect(kindOfWords(words)).toBe(kind));

test('amounts are found on either side of their currency', () => {
  expect(amountsIn('2 $5 items, 1.299,00 € or USD 1,400.50; order 1001, $5')).toEqual([
    '$5',
    '1.299,00 €',
    'USD 1,400.50',
  ]);
});

test('a site is read as a person would type it', () => {
  const typed = ['Example.COM.', 'https://example.com:8443/a?b', '*.example.com', ' example.com '];
  expect(new Set(typed.map(parseSite))).toEqual(new Set(['example.com']));
  expect(['bücher.example', '[::1]:3000'].map(parseSite)).toEqual(['xn--bcher-kva.example', '::1']);
  for (const bad of ['', '*', '../x', 'a b', 'me@example.com', 'file:///etc', '3000']) {
    expect(() => parseSite(bad), bad).toThrow('is not a site');
  }
});

test('tiller sites grants, lists and removes', async () => {
  const { dataDir, root, remove } = await runtimeSetUp();
  onTestFinished(remove);
  const sites = (...args: string[]) => runTiller(['sites', ...args], { dataDir, cwd: root });
  const fileOf = (site: string) => join(dataDir, 'sites', `${site}.json`);
  expect(await sites('grant', 'https://Shop.example/cart', 'full')).toMatchObject({ code: 0 });
  expect(JSON.parse(await readFile(fileOf('shop.example'), 'utf8'))).toEqual({ version: 1, level: 'full' });
  await writeFile(fileOf('a.example'), '\ufeff{"version": 1, "level": "read"}\r\n');
  await writeFile(fileOf('b.example'), '{"version": 1, "lev');
  expect((await sites()).stdout).toBe(
    'a.example\tread\nb.example\tread at most: its file is damaged\nshop.example\tfull\n',
  );
  expect((await sites('remove', 'shop.example')).code).toBe(0);
  expect(listGrants(dataDir).map(({ site }) => site)).toEqual(['a.example', 'b.example']);
  expect(await sites('remove', 'shop.example')).toMatchObject({ stderr: expect.stringContaining('has no grant') });
});
