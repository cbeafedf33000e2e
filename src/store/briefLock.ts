import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, TillerError } from '../protocol/errors';
import { isRunning, thisMachine } from './processes';

// The lock is a folder with one file in it, which is named `free` or after its holder. Taking it from anybody is one
// rename, so of those who find a holder dead only one succeeds. A lock that is deleted when stale cannot promise that.

const FREE = 'free';
const RETRY_MS = 1;
const PATIENCE_MS = 2000;
/** A holder that cannot be checked from here, or whose id another process has by now, is dead after this long. */
const STALE_MS = 10_000;

/** Keeps processes apart for a few system calls. Waiting for it blocks the thread. */
export class BriefLock {
  readonly #folder: string;
  readonly #machine = createHash('sha256').update(thisMachine()).digest('hex').slice(0, 12);
  readonly #ownName = `${this.#machine}-${process.pid}`;

  constructor(folder: string) {
    this.#folder = folder;
  }

  hold<Result>(work: () => Result): Result {
    if (!this.#pass(FREE, this.#ownName)) this.#contend();
    try {
      return work();
    } finally {
      this.#pass(this.#ownName, FREE);
    }
  }

  #pass(from: string, to: string): boolean {
    try {
      renameSync(join(this.#folder, from), join(this.#folder, to));
      return true;
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return false;
      throw error;
    }
  }

  #contend(): void {
    const deadline = performance.now() + PATIENCE_MS;
    for (;;) {
      const { holder, heldMs } = this.#inspect();
      if (holder === undefined) this.#create();
      const isLeft = holder !== undefined && (heldMs > STALE_MS || this.#isDead(holder));
      if (this.#pass(isLeft ? holder : FREE, this.#ownName)) return;
      // Once one call has waited in vain, those after it need not.
      const isStuck = !isLeft && holder !== FREE && heldMs > PATIENCE_MS;
      if (isStuck || performance.now() > deadline) {
        const cause = `Another Tiller holds ${this.#folder}, and may be suspended.`;
        throw new TillerError('storage_failed', `${cause} Try again in ${STALE_MS / 1000} seconds.`);
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }

  #inspect(): { holder?: string | undefined; heldMs: number } {
    try {
      // A file manager may leave a file of its own here.
      const holder = readdirSync(this.#folder).find((name) => !name.startsWith('.'));
      // Each rename sets the folder's time. It lies ahead if the clock has been put back.
      return { holder, heldMs: Math.abs(Date.now() - statSync(this.#folder).mtimeMs) };
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return { heldMs: 0 };
      throw error;
    }
  }

  /** This process holds it only within `hold`, so its own name was left by an earlier one. */
  #isDead(holder: string): boolean {
    const [machine, pid] = holder.split('-');
    return holder === this.#ownName || (machine === this.#machine && !isRunning(Number(pid)));
  }

  /** A folder cannot be renamed onto one that holds a file, so there is never a second file. */
  #create(): void {
    const offer = `${this.#folder}.${randomUUID()}`;
    try {
      mkdirSync(offer, { recursive: true, mode: 0o700 });
      writeFileSync(join(offer, FREE), '', { mode: 0o600 });
      renameSync(offer, this.#folder);
    } catch (error) {
      if (!hasCode(error, 'ENOTEMPTY', 'EEXIST', 'EPERM')) throw error;
    } finally {
      rmSync(offer, { recursive: true, force: true });
    }
  }
}
