import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { AuditLog } from '../../src/store/audit/auditLog';
import { readAudit } from '../../src/store/audit/readAudit';
import { verifyAudit } from '../../src/store/audit/verifyAudit';
import { runTiller } from '../support/tillerProcess';

const SMALL = { maxFileBytes: 1000, keptFiles: 3 };
let dataDir: string;

beforeEach(() => void (dataDir = mkdtempSync(join(tmpdir(), 'tiller-audit-'))));
afterEach(() => rmSync(dataDir, { recursive: true, force: true }));

const file = (name = 'audit.ndjson') => join(dataDir, name);
const lines = () => readFileSync(file(), 'utf8').trimEnd().split('\n');
const rewrite = (change: (all: string[]) => string[]) =>
  writeFileSync(
    file(),
    change(lines())
      .map((line) => `${line}\n`)
      .join(''),
  );
const problems = async () =>
  (await verifyAudit(dataDir)).problems.map(({ kind, file, line }) => [kind, file, line].join(' ').trim());
const rotated = () =>
  readdirSync(dataDir)
    .filter((name) => /^audit\.\d+\./.test(name))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));

function write(count: number, limits?: typeof SMALL) {
  const log = new AuditLog(dataDir, limits);
  for (let index = 0; index < count; index++) log.record({ event: 'call', command: 'browser_act' });
}

/** As docs/audit.md says to work the hash out. */
function resealed(line: string) {
  const open = line.replace(/,"hash":"\w+"\}$/, '}');
  return `${open.slice(0, -1)},"hash":"${createHash('sha256').update(open).digest('hex')}"}`;
}

const edited = (line: string) => line.replace('browser_act', 'browser_snapshot');

describe.each<[string, (all: string[]) => string[], string]>([
  ['an edit', (all) => all.with(2, edited(all[2])), 'edited audit.ndjson 3'],
  ['an edit with a new hash', (all) => all.with(2, resealed(edited(all[2]))), 'edited audit.ndjson 4'],
  [
    'an edit of the last entry with a new hash',
    (all) => all.with(5, resealed(edited(all[5]))),
    'edited audit.ndjson 6',
  ],
  ['a removal', (all) => all.toSpliced(2, 2), 'removed audit.ndjson 3'],
  ['a removal of the first entry', (all) => all.slice(1), 'removed audit.ndjson 1'],
  ['a reordering', (all) => all.with(1, all[2]).with(2, all[1]), 'reordered audit.ndjson 3'],
  ['a repeated entry', (all) => all.toSpliced(3, 0, all[2]), 'reordered audit.ndjson 4'],
  ['a stray line', (all) => all.toSpliced(1, 0, 'null'), 'edited audit.ndjson 2'],
  ['a cut-off tail', (all) => all.slice(0, 4), 'cut_off audit.ndjson 5'],
  ['an emptied file', () => [], 'cut_off audit.ndjson 1'],
])('%s', (_name, change, expected) => {
  test('is named with its place, and later entries do not hide it', async () => {
    write(6);
    rewrite(change);
    expect(await problems()).toEqual([expected]);
    write(2);
    expect(await problems()).toEqual([expect.stringContaining('audit.ndjson')]);
  });
});

test('a log is whole as written, with the documented hashes, and with a BOM and CRLF', async () => {
  write(3);
  expect(lines().map(resealed)).toEqual(lines());
  writeFileSync(file(), `\uFEFF${lines().join('\r\n')}\r\n`);
  write(1);
  expect(await verifyAudit(dataDir)).toMatchObject({ isWhole: true, entries: 4 });
});

test('a tail that was cut off with its head is still told after the next entry', async () => {
  write(6);
  rewrite((all) => all.slice(0, 4));
  rmSync(file('audit.head'));
  expect(await problems()).toEqual(['head audit.head']);
  write(1);
  expect(await problems()).toEqual(['head audit.ndjson 5']);
});

test('the chain runs through rotations, within its bound, and misses no file', async () => {
  for (let count = 0; count < 40; count++) {
    write(1, SMALL);
    expect(await problems()).toEqual([]);
  }
  const [oldest, newer, ...others] = rotated();
  expect(others).toEqual([]);
  const entries = await readAudit(dataDir, Infinity);
  expect(entries.map(({ seq }) => seq - entries[0].seq)).toEqual([...entries.keys()]);
  for (const name of [oldest, newer]) {
    renameSync(file(name), file('aside'));
    expect(await problems()).toEqual([`removed ${name}`]);
    renameSync(file('aside'), file(name));
  }
});

test('a crash at any byte of a write leaves a log that is whole, and that goes on', async () => {
  write(2);
  const [head, { length }] = [readFileSync(file('audit.head')), readFileSync(file())];
  write(1);
  const whole = readFileSync(file());
  for (let end = length; end <= whole.length; end++) {
    writeFileSync(file(), whole.subarray(0, end));
    writeFileSync(file('audit.head'), head);
    expect(await problems()).toEqual([]);
    write(1);
    expect(await problems()).toEqual([]);
  }
  appendFileSync(file(), '{"v":1,"seq":');
  write(1);
  expect((await readAudit(dataDir, 2))[0]).toMatchObject({ event: 'recovery', outcome: 'unfinished_entry_dropped' });
});

test('a crash within a rotation leaves a log that is whole', async () => {
  write(5, SMALL);
  expect(rotated()).toEqual([]);
  renameSync(file(), file('audit.1.ndjson'));
  expect(await problems()).toEqual([]);
  write(1, SMALL);
  expect(await verifyAudit(dataDir)).toMatchObject({ isWhole: true, entries: 7 });
});

test('processes that write and rotate at once make one chain, though one died with the lock', async () => {
  const contents = `import { AuditLog } from './audit/auditLog';
    import { BriefLock } from './briefLock';
    const [dataDir, caller] = process.argv.slice(2);
    if (caller === 'dies') new BriefLock(dataDir + '/audit.lock').hold(() => process.exit());
    const log = new AuditLog(dataDir, { maxFileBytes: 20000, keptFiles: 100 });
    for (let index = 0; index < 500; index++) log.record({ event: 'call', caller });`;
  const stdin = { contents, resolveDir: join(import.meta.dirname, '../../src/store') };
  await build({ stdin, bundle: true, platform: 'node', outfile: file('writer.cjs') });
  const run = (caller: string) => promisify(execFile)(process.execPath, [file('writer.cjs'), dataDir, caller]);
  await run('dies');
  await Promise.all(['a', 'b', 'c'].map(run));
  expect(await problems()).toEqual([]);
  expect((await readAudit(dataDir, Infinity)).filter(({ event }) => event === 'call')).toHaveLength(1500);
});

test("a newer Tiller's log is left alone", () => {
  writeFileSync(file('audit.head'), '{"version":2}');
  expect(() => write(1)).toThrow(/written by a newer Tiller/);
});

test('tiller audit lists entries, and verify exits with 0 only for a whole log', async () => {
  const tiller = (...args: string[]) => runTiller(['audit', ...args], { dataDir, cwd: dataDir });
  expect(await tiller('verify')).toMatchObject({ code: 1, stdout: expect.stringContaining('There is no log') });
  write(4);
  const [whole, listed, refused] = await Promise.all([tiller('verify'), tiller('-n', '2'), tiller('list', '-n', 'x')]);
  expect(whole).toMatchObject({ code: 0, stdout: expect.stringContaining('is whole: 4 entries') });
  expect(listed.stdout).toMatch(/^3 .* browser_act\n4 .* browser_act\n$/);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('--limit is "x"') });
  rewrite((all) => all.toSpliced(1, 1));
  const expected = 'audit.ndjson, line 2: Before this line, entry 2 is missing.';
  expect(await tiller('verify')).toMatchObject({ code: 1, stdout: expect.stringContaining(expected) });
});
