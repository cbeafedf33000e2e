import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { BriefLock } from './briefLock';
import { parseJson, readIfPresent } from './plainFiles';
import { storageFailure } from './storageFailure';

const VERSION = 1;
const PRESENT_NAME = 'usage.ndjson';
const EARLIER_NAME = 'usage.1.ndjson';
export const MAX_LEDGER_FILE_BYTES = 4 * 1024 * 1024;

const usageSchema = z.object({
  v: z.literal(VERSION),
  at: z.iso.datetime(),
  operation: z.string(),
  outcome: z.string(),
  ms: z.number().min(0),
});

export type Usage = z.output<typeof usageSchema>;

/** A line for each call that has ended. Appends need no lock, so only a rotation takes one. */
export class UsageLedger {
  readonly #dataDir: string;
  readonly #path: string;

  constructor(dataDir: string) {
    this.#dataDir = dataDir;
    this.#path = join(dataDir, PRESENT_NAME);
  }

  add({ operation, outcome, ms }: Pick<Usage, 'operation' | 'outcome' | 'ms'>): void {
    const usage: Usage = { v: VERSION, at: new Date().toISOString(), operation, outcome, ms: Math.round(ms) };
    try {
      const size = this.#size();
      if (size === 0) mkdirSync(this.#dataDir, { recursive: true, mode: 0o700 });
      if (size >= MAX_LEDGER_FILE_BYTES) this.#rotate();
      appendFileSync(this.#path, `${JSON.stringify(usage)}\n`, { mode: 0o600 });
    } catch (error) {
      throw storageFailure(this.#path, error);
    }
  }

  #size(): number {
    return statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0;
  }

  #rotate(): void {
    new BriefLock(join(this.#dataDir, 'usage.lock')).hold(() => {
      if (this.#size() >= MAX_LEDGER_FILE_BYTES) renameSync(this.#path, join(this.#dataDir, EARLIER_NAME));
    });
  }
}

/** All that the ledger holds, and how many of its lines could not be read. */
export async function readUsage(dataDir: string): Promise<{ calls: Usage[]; unreadable: number }> {
  const texts = await Promise.all([EARLIER_NAME, PRESENT_NAME].map((name) => readIfPresent(join(dataDir, name))));
  const lines = texts.flatMap((text) => text?.split('\n') ?? []).filter((line) => line.trim() !== '');
  const calls = lines.flatMap((line) => usageSchema.safeParse(parseJson(line.trim())).data ?? []);
  return { calls, unreadable: lines.length - calls.length };
}
