import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readPolicyFile } from '../../src/store/policyFile';

const folder = mkdtempSync(join(tmpdir(), 'tiller-policy-'));
afterAll(() => rmSync(folder, { recursive: true }));

function read(name: string, text: string) {
  writeFileSync(join(folder, name), text);
  return readPolicyFile(join(folder, name));
}

test("the manual's example is valid", () => {
  const [, example] = /```toml\n([^]*?)```/.exec(readFileSync('docs/policy.md', 'utf8')) ?? [];
  expect(read('manual.toml', example)).toMatchObject({
    deny: ['mail.example.com'],
    tokens: [{ name: 'agent' }, { name: 'reviewer', scopes: ['read'], profiles: [] }],
  });
});

test.each([
  ['policy.json', '\ufeff{ // mine\r\n"tokens": [{ "name": "Zoë", "token": "t", "scopes": ["READ", "raw CDP"], }] }'],
  ['policy.TOML', '\ufeff[[tokens]]\r\nname = " Zoe\u0308 "\r\ntoken = "t"\r\nscopes = ["read", "raw-cdp"]'],
  ['quoted.json', '{ "version": "1", "tokens": [{ "name": "Zoë", "token": "t", "scopes": ["read", "cdp"] }] }'],
])('%s reads like a clean file', (name, text) => {
  expect(read(name, text).tokens).toEqual([{ name: 'Zoë', token: 't', scopes: ['read', 'cdp'] }]);
});

test.each([
  [{ version: 2 }, 'version: this Tiller reads version 1'],
  [{ denied: ['a.com'] }, '"denied" is not one of version, allow, deny'],
  [{ deny: ['a.com/private'] }, 'deny[0]: "a.com/private" is not a domain'],
  [{ tokens: [{ token: 'hunter2' }] }, 'tokens[0].name: it is missing'],
  [{ tokens: [{ name: 'ci' }] }, 'tokens[0].token: it is missing'],
  [
    {
      tokens: [
        { name: 'a', token: 'hunter2' },
        { name: 'b', token: 'hunter2' },
      ],
    },
    'tokens[1].token: it is used twice',
  ],
])('%j is refused by its place, and no token is quoted', (policy, cause) => {
  const reading = () => read('wrong.json', JSON.stringify(policy));
  expect(reading).toThrow(cause);
  expect(reading).not.toThrow('hunter2');
});
