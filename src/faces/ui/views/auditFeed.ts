import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { AuditRow, LogUpdate } from '../../../protocol/uiViews';
import { LOG_NAME } from '../../../store/audit/auditFormat';
import { readAudit } from '../../../store/audit/readAudit';
import type { Feed } from './feed';

const MAX_ROWS = 2000;
/** Each look reads the present file. */
const MIN_INTERVAL_MS = 500;

/** Follows the file, which other runtimes write too. Rows have ids of their own, since a damaged log has gaps. */
export class AuditFeed implements Feed {
  readonly #dataDir: string;
  #size: number | undefined;
  #lastHash: string | undefined;
  #lastId = 0;
  #readAt = -Infinity;

  constructor(dataDir: string) {
    this.#dataDir = dataDir;
  }

  async next(): Promise<LogUpdate<AuditRow> | undefined> {
    const size = statSync(join(this.#dataDir, LOG_NAME), { throwIfNoEntry: false })?.size ?? 0;
    if (size === this.#size || performance.now() - this.#readAt < MIN_INTERVAL_MS) return undefined;
    this.#size = size;
    this.#readAt = performance.now();
    const entries = await readAudit(this.#dataDir, MAX_ROWS, this.#lastHash);
    this.#lastHash = entries.at(-1)?.hash ?? this.#lastHash;
    const rows = entries.map((entry) => ({ ...entry, id: ++this.#lastId }));
    return { rows, dropped: Math.max(this.#lastId - MAX_ROWS, 0) };
  }
}
