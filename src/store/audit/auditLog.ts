import {
  appendFileSync,
  closeSync,
  constants,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import type { AuditEntry, AuditFacts } from '../../protocol/audit';
import { TillerError } from '../../protocol/errors';
import { BriefLock } from '../briefLock';
import { isNewerThan, parseJson } from '../plainFiles';
import { storageFailure } from '../storageFailure';
import {
  AUDIT_VERSION,
  FIRST_HEAD,
  formatHead,
  HEAD_BYTES,
  HEAD_NAME,
  LOG_NAME,
  parseHead,
  rotatedFiles,
  rotatedName,
  sealed,
  type Head,
} from './auditFormat';
import { recoverEnd } from './recoverEnd';

export interface AuditLimits {
  maxFileBytes: number;
  /** The present file included. */
  keptFiles: number;
}

const LIMITS: AuditLimits = { maxFileBytes: 4 * 1024 * 1024, keptFiles: 8 };
const MAX_FIELD_LENGTH = 300;

/** Writes the data folder's audit log, in turns with every other process that does. It keeps nothing in memory. */
export class AuditLog {
  readonly #dataDir: string;
  readonly #path: string;
  readonly #limits: AuditLimits;
  readonly #lock: BriefLock;

  constructor(dataDir: string, limits = LIMITS) {
    this.#dataDir = dataDir;
    this.#path = join(dataDir, LOG_NAME);
    this.#limits = limits;
    this.#lock = new BriefLock(join(dataDir, 'audit.lock'));
  }

  /** Call it before the action. It throws `storage_failed`, and then the action must not run. */
  record(facts: AuditFacts): void {
    try {
      this.#lock.hold(() => {
        const headFile = openSync(join(this.#dataDir, HEAD_NAME), constants.O_RDWR | constants.O_CREAT, 0o600);
        try {
          this.#write(headFile, facts);
        } finally {
          closeSync(headFile);
        }
      });
    } catch (error) {
      const reason = storageFailure(this.#path, error).message;
      throw new TillerError('storage_failed', `Nothing is done without an audit entry. ${reason}`, { cause: error });
    }
  }

  #write(headFile: number, facts: AuditFacts): void {
    const save = (head: Head): Head => {
      writeSync(headFile, formatHead(head), 0);
      return head;
    };
    let head = readHead(headFile);
    let outcome: string | undefined;
    if (head?.size !== (statSync(this.#path, { throwIfNoEntry: false })?.size ?? -1)) {
      ({ head, outcome } = recoverEnd(this.#dataDir, head));
      // Or a crash after the first entry would look like a head that was deleted.
      if (head === FIRST_HEAD) save(head);
    }
    if (head.size >= this.#limits.maxFileBytes) {
      renameSync(this.#path, join(this.#dataDir, rotatedName(head.file)));
      head = { ...head, file: head.file + 1, size: 0 };
    }
    if (head.size === 0 && head.file > 1) head = this.#beginFile(head);
    if (outcome) head = this.#append(head, { event: 'recovery', outcome });
    save(this.#append(head, fitted(facts)));
  }

  /** The chain itself says which files were dropped, so that no other can go unnoticed. */
  #beginFile(head: Head): Head {
    const oldestFile = Math.max(head.file - this.#limits.keptFiles + 1, 1);
    const next = this.#append(head, { event: 'rotation', file: head.file, oldestFile });
    const dropped = rotatedFiles(this.#dataDir).filter((file) => file < oldestFile);
    for (const file of dropped) rmSync(join(this.#dataDir, rotatedName(file)), { force: true });
    return next;
  }

  #append(head: Head, facts: AuditFacts & Pick<AuditEntry, 'file' | 'oldestFile'>): Head {
    const seq = head.seq + 1;
    const { line, hash } = sealed({ v: AUDIT_VERSION, seq, at: new Date().toISOString(), ...facts, prev: head.hash });
    appendFileSync(this.#path, line, { mode: 0o600 });
    return { ...head, seq, hash, size: head.size + Buffer.byteLength(line) };
  }
}

function readHead(headFile: number): Head | undefined {
  const buffer = Buffer.alloc(HEAD_BYTES);
  const text = buffer.toString('utf8', 0, readSync(headFile, buffer, 0, HEAD_BYTES, 0));
  const head = parseHead(text);
  if (!head && isNewerThan(AUDIT_VERSION, parseJson(text))) {
    throw new TillerError('unsupported', 'The audit log was written by a newer Tiller. Update Tiller, or set dataDir.');
  }
  return head;
}

/** Only the known fields, each on one line. An address is cut down to its origin here, whoever gave it. */
function fitted(facts: AuditFacts): AuditFacts {
  const fit = (value: string | undefined): string | undefined =>
    value?.slice(0, MAX_FIELD_LENGTH).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, ' ');
  return {
    event: facts.event,
    token: fit(facts.token),
    caller: fit(facts.caller),
    command: fit(facts.command),
    action: fit(facts.action),
    steps: facts.steps,
    session: fit(facts.session),
    tab: fit(facts.tab),
    origin: fit(originOf(facts.origin)),
    target: fit(originOf(facts.target)),
    site: fit(facts.site),
    outcome: fit(facts.outcome),
  };
}

function originOf(address: string | undefined): string | undefined {
  const origin = URL.parse(address ?? '')?.origin;
  return origin === 'null' ? undefined : origin;
}
