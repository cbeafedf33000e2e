import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { CLI } from '../support/tillerProcess';

let dir: string;
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), 'tiller-cache-'));
  cpSync(CLI, join(dir, 'cli.js'));
});
afterEach(() => rmSync(dir, { recursive: true }));

function runBundleThatSays(word: string): string {
  writeFileSync(join(dir, 'cliBundle.js'), `process.stdout.write('${word}')`);
  return execFileSync(process.execPath, [join(dir, 'cli.js'), 'mcp'], { encoding: 'utf8' });
}

test('the code of an older bundle of the same length is not used', () => {
  expect([runBundleThatSays('old'), runBundleThatSays('old'), runBundleThatSays('new')]).toEqual(['old', 'old', 'new']);
  expect(readdirSync(join(dir, 'cache'))).toHaveLength(2);
});

test('a damaged cache is replaced', () => {
  runBundleThatSays('one');
  const file = join(dir, 'cache', readdirSync(join(dir, 'cache')).join());
  writeFileSync(file, 'damaged');
  expect(runBundleThatSays('one')).toBe('one');
  expect(readFileSync(file, 'latin1')).not.toBe('damaged');
});

test('it runs where no cache can be written', () => {
  writeFileSync(join(dir, 'cache'), '');
  expect(runBundleThatSays('one')).toBe('one');
});
