import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AuditLog } from '../../src/store/audit/auditLog';
import { verifyAudit } from '../../src/store/audit/verifyAudit';
import { temporaryFolder } from '../egress/fixtures';
import { runs, textOf } from './check';

const words = textOf(['"', '\\', '\n', '\u2028', ',"hash":"0"}', '😀', 'x'.repeat(199)], 4);

function logOf(commands: string[], limits?: { maxFileBytes: number; keptFiles: number }) {
  const dataDir = temporaryFolder();
  const log = new AuditLog(dataDir, limits);
  for (const command of commands) log.record({ event: 'call', command });
  return dataDir;
}

test('a log of any words verifies, over its rotations', async () => {
  const property = fc.asyncProperty(fc.array(words, { minLength: 1, maxLength: 12 }), async (commands) => {
    expect((await verifyAudit(logOf(commands, { maxFileBytes: 600, keptFiles: 2 }))).problems).toEqual([]);
  });
  await fc.assert(property, runs(40));
});

test('any change of one byte, and any stretch cut out, is found', async () => {
  const dataDir = logOf(['browser_navigate', 'browser_act', 'browser_snapshot', 'browser_act']);
  const file = join(dataDir, 'audit.ndjson');
  const bytes = readFileSync(file);
  const place = fc.nat(bytes.length - 1);
  const changed = fc
    .tuple(place, fc.integer({ min: 1, max: 255 }))
    .map(([at, bits]) => bytes.with(at, bytes[at] ^ bits));
  const shortened = fc
    .tuple(place, fc.integer({ min: 2, max: 600 }))
    .filter(([at]) => at < bytes.length - 1)
    .map(([at, length]) => Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + length)]));
  const property = fc.asyncProperty(fc.oneof(changed, shortened), async (tampered) => {
    writeFileSync(file, tampered);
    expect((await verifyAudit(dataDir)).problems).not.toEqual([]);
  });
  await fc.assert(property, runs(300));
});
