import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import * as z from 'zod';
import type { AuditEntry } from '../../protocol/audit';
import { parseJson } from '../plainFiles';

// docs/audit.md gives these formats.

export const AUDIT_VERSION = 1;
export const LOG_NAME = 'audit.ndjson';
export const HEAD_NAME = 'audit.head';
/** The head is overwritten in place, by one write that lies within one sector. */
export const HEAD_BYTES = 256;
/** The outcome of a `recovery` entry after which nobody can tell whether the log had been cut off. */
export const HEAD_LOST = 'head_lost';

const SEAL = /,"hash":"[\da-f]{64}"\}$/;
const ROTATED_NAME = /^audit\.([1-9]\d{0,8})\.ndjson$/;

const headSchema = z.object({
  version: z.literal(AUDIT_VERSION),
  seq: z.int().min(0),
  hash: z.string().length(64),
  file: z.int().min(1),
  size: z.int().min(0),
});

/** Where the log ends: its last entry, the number of the present file, and that file's length. */
export type Head = z.output<typeof headSchema>;

export const FIRST_HEAD: Head = { version: AUDIT_VERSION, seq: 0, hash: '0'.repeat(64), file: 1, size: 0 };

const text = z.string().optional();
export const entrySchema = z.looseObject({
  v: z.int(),
  seq: z.int().min(1),
  at: z.string(),
  event: z.string(),
  prev: z.string(),
  hash: z.string(),
  token: text,
  caller: text,
  command: text,
  action: text,
  steps: z.array(z.string()).optional(),
  session: text,
  tab: text,
  origin: text,
  target: text,
  site: text,
  outcome: text,
  file: z.int().optional(),
  oldestFile: z.int().optional(),
}) satisfies z.ZodType<AuditEntry>;

export function parseHead(headText: string): Head | undefined {
  return headSchema.safeParse(parseJson(headText.trim())).data;
}

export function formatHead(head: Head): string {
  return `${JSON.stringify(head).padEnd(HEAD_BYTES - 1)}\n`;
}

export function parseEntry(line: string): AuditEntry | undefined {
  return entrySchema.safeParse(parseJson(line)).data;
}

/** The hash is of the line as it reads without its last field, which is that hash. */
export function sealed(fields: Omit<AuditEntry, 'hash'>): { line: string; hash: string } {
  const open = JSON.stringify(fields);
  const hash = sha256(open);
  return { line: `${open.slice(0, -1)},"hash":"${hash}"}\n`, hash };
}

export function isIntact(line: string, { hash }: AuditEntry): boolean {
  return sha256(line.replace(SEAL, '}')) === hash;
}

/** The last is empty unless the text ends within a line. An editor's BOM and CRLF change no entry. */
export function linesOf(fileText: string): string[] {
  return fileText.replace(/^\uFEFF/, '').split(/\r?\n/);
}

export function rotatedName(file: number): string {
  return `audit.${file}.ndjson`;
}

/** The numbers of the rotated files, the oldest first. */
export function rotatedFiles(dataDir: string): number[] {
  const names = existsSync(dataDir) ? readdirSync(dataDir) : [];
  const numbers = names.flatMap((name) => ROTATED_NAME.exec(name)?.[1] ?? []);
  return numbers.map(Number).sort((a, b) => a - b);
}

function sha256(content: string): string {
  return createHash('sha256').update(content).digest('hex');
}
