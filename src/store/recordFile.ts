import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { storageFailure } from './storageFailure';
import { replaceWhole } from './wholeFile';

export const RECORD_VERSION = 1;
const NAME_CHECK_MS = 5000;

/** What a running runtime tells the owner's other processes about itself. */
export interface RuntimeRecord {
  origin: string;
  pid: number;
  /** Empty for a runtime that is not to be joined. */
  roots: readonly string[];
  windowId?: string | undefined;
  /** Missing means yes. */
  hasDashboard?: boolean | undefined;
  agentToken: string;
  /** Known to this runtime alone, which proves itself with it. */
  key: string;
}

export function recordsDir(dataDir: string): string {
  return join(dataDir, 'runtimes');
}

/** This process's own record. Changes reach the disk in the order that they were asked for. */
export class RecordFile {
  readonly #file: string;
  readonly #onLateFailure: (error: unknown) => void;
  #lastChange: Promise<unknown> = Promise.resolve();
  #isRemoved = false;
  #nameCheck: NodeJS.Timeout | undefined;

  /** `onLateFailure` hears of a change that nobody asked for. */
  constructor(dataDir: string, onLateFailure: (error: unknown) => void) {
    this.#onLateFailure = onLateFailure;
    this.#file = join(recordsDir(dataDir), `${randomUUID()}.json`);
  }

  write(record: RuntimeRecord): Promise<void> {
    if (this.#isRemoved) return Promise.resolve();
    const machine = hostname();
    const text = JSON.stringify({ version: RECORD_VERSION, machine, writtenAt: Date.now(), ...record });
    clearInterval(this.#nameCheck);
    // A Mac's name can change with the network, and readers pass over the record of another machine.
    this.#nameCheck = setInterval(() => {
      if (hostname() !== machine) this.write(record).catch(this.#onLateFailure);
    }, NAME_CHECK_MS).unref();
    // A record need not outlast a power cut, and every start would wait for the disk.
    return this.#change(() => replaceWhole(this.#file, text, { flush: false }));
  }

  remove(): Promise<void> {
    this.#isRemoved = true;
    clearInterval(this.#nameCheck);
    return this.#change(() => rm(this.#file, { force: true }));
  }

  #change(work: () => Promise<void>): Promise<void> {
    const change = this.#lastChange.then(work).catch((error: unknown) => {
      throw storageFailure(this.#file, error);
    });
    this.#lastChange = Promise.allSettled([change]);
    return change;
  }
}
