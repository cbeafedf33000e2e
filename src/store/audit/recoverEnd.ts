import { appendFileSync, existsSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import {
  FIRST_HEAD,
  HEAD_LOST,
  isIntact,
  linesOf,
  LOG_NAME,
  parseEntry,
  rotatedFiles,
  rotatedName,
  type Head,
} from './auditFormat';

export interface Recovery {
  head: Head;
  /** What the log itself must tell of this. */
  outcome?: string | undefined;
}

/**
 * Finds where to go on, when the log does not end where its head says. Only what a crash leaves is mended. After
 * anything else the chain goes on from the head, so that the gap stays for `verifyAudit` to find.
 */
export function recoverEnd(dataDir: string, known: Head | undefined): Recovery {
  const path = join(dataDir, LOG_NAME);
  const content = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  const endLine = (): number => {
    if (content.length === 0 || content.at(-1) === '\n'.charCodeAt(0)) return content.length;
    appendFileSync(path, '\n');
    return content.length + 1;
  };
  const rotated = rotatedFiles(dataDir);
  const nextFile = (rotated.at(-1) ?? 0) + 1;

  if (!known) {
    if (content.length === 0 && rotated.length === 0) return { head: FIRST_HEAD };
    const newest = content.length > 0 ? content : readFileSync(join(dataDir, rotatedName(nextFile - 1)));
    const { seq, hash } = linesOf(newest.toString()).map(parseEntry).findLast(Boolean) ?? FIRST_HEAD;
    return { head: { ...FIRST_HEAD, seq, hash, file: nextFile, size: endLine() }, outcome: HEAD_LOST };
  }

  // A crash may have come between a rotation and the head that tells of it.
  let head = nextFile > known.file ? { ...known, file: nextFile, size: 0 } : known;
  const endsAtHead = head.size === 0 || content.subarray(0, head.size).toString().endsWith(`"${head.hash}"}\n`);
  if (!endsAtHead || content.length < head.size) return { head: { ...head, size: endLine() } };

  const lines = content.subarray(head.size).toString().split('\n');
  const fragment = lines.pop();
  for (const line of lines) {
    const entry = parseEntry(line);
    if (entry?.prev !== head.hash || !isIntact(line, entry)) return { head: { ...head, size: endLine() } };
    head = { ...head, seq: entry.seq, hash: entry.hash, size: head.size + Buffer.byteLength(line) + 1 };
  }
  if (!fragment) return { head };
  // Its write never returned, so its action never ran.
  truncateSync(path, head.size);
  return { head, outcome: 'unfinished_entry_dropped' };
}
