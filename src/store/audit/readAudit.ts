import { join } from 'node:path';
import type { AuditEntry } from '../../protocol/audit';
import { readIfPresent } from '../plainFiles';
import { linesOf, LOG_NAME, parseEntry, rotatedFiles, rotatedName } from './auditFormat';

/** The latest entries, the oldest first, back to the one with the hash `after`. They are as found, and not verified. */
export async function readAudit(dataDir: string, limit: number, after?: string): Promise<AuditEntry[]> {
  const names = [LOG_NAME, ...rotatedFiles(dataDir).toReversed().map(rotatedName)];
  const found: AuditEntry[] = [];
  for (const name of names) {
    for (const line of linesOf((await readIfPresent(join(dataDir, name))) ?? '').reverse()) {
      const entry = parseEntry(line);
      if (!entry) continue;
      if (entry.hash === after || found.length === limit) return found.reverse();
      found.push(entry);
    }
  }
  return found.reverse();
}
