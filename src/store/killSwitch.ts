import { mkdirSync, watch } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { whoOf, type Who } from '../protocol/audit';
import { Emitter, type Unsubscribe } from '../protocol/emitter';
import { messageOf, TillerError } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import { stoppedError, type StopState } from '../protocol/stop';
import { AuditLog } from './audit/auditLog';
import { STOP_FILE_NAME } from './createStopFile';
import { revokeIssued } from './issuedTokens';
import { readStop, removeStop, writeStop } from './stopFile';

/** A network folder sends no events. */
const LOOK_INTERVAL_MS = 1000;

/** One process's hold on the stop of a data folder, which every process that uses the folder shares. */
export class KillSwitch {
  /** Agents were running, and are now stopped. Listeners end what is under way, with this error. */
  readonly onStop = new Emitter<TillerError>();
  readonly onChange = new Emitter();
  readonly #dataDir: string;
  readonly #log: Logger;
  readonly #audit: AuditLog;
  #state: StopState | undefined;
  /** A stop that could not be written still holds here. */
  #unsaved: StopState | undefined;

  constructor(dataDir: string, log: Logger) {
    this.#dataDir = dataDir;
    this.#log = log;
    this.#audit = new AuditLog(dataDir);
    this.#state = readStop(dataDir);
  }

  /** As last seen. Undefined while agents may run. */
  get state(): StopState | undefined {
    return this.#state;
  }

  /** Looks at the file anew, and throws `stopped`. */
  admit(): void {
    this.#look();
    if (this.#state) throw stoppedError();
  }

  /** Notices the stops and resumes of other processes as they happen. */
  watch(): Unsubscribe {
    const timer = setInterval(() => this.#look(), LOOK_INTERVAL_MS).unref();
    const watching = new AbortController();
    const warn = (error: unknown): void =>
      this.#log.warn('The data folder cannot be watched, so a stop may take a second', { error: messageOf(error) });
    try {
      mkdirSync(this.#dataDir, { recursive: true, mode: 0o700 });
      watch(this.#dataDir, { persistent: false, signal: watching.signal }, (_event, name) => {
        if (name === STOP_FILE_NAME || name === null) this.#look();
      }).on('error', warn);
    } catch (error) {
      warn(error);
    }
    return () => {
      clearInterval(timer);
      watching.abort();
    };
  }

  /** Nothing that fails keeps the rest from being done. */
  async stop(who: Who): Promise<void> {
    const stop = { at: new Date().toISOString(), by: whoOf(who) };
    let failure: unknown;
    try {
      writeStop(this.#dataDir, stop);
    } catch (error) {
      this.#unsaved = stop;
      failure = error;
    }
    this.#look();
    try {
      this.#audit.record({ event: 'stop', ...who });
    } catch (error) {
      this.#log.warn('The stop is not in the audit log', { error: messageOf(error) });
    }
    const [revoked] = await Promise.allSettled([revokeIssued(this.#dataDir)]);
    if (failure) {
      const cause = 'The stop could not be saved, so it reaches no other Tiller process and ends with this one.';
      throw new TillerError('storage_failed', `${cause} ${messageOf(failure)}`);
    }
    if (revoked.status === 'fulfilled') return;
    throw new TillerError(
      'storage_failed',
      `Agents are stopped, but issued tokens remain. ${messageOf(revoked.reason)}`,
    );
  }

  /** Returns whether agents were stopped. */
  async resume(who: Who): Promise<boolean> {
    this.#look();
    if (!this.#state) return false;
    await this.revokeEarlier();
    this.#audit.record({ event: 'resume', ...who });
    removeStop(this.#dataDir);
    this.#unsaved = undefined;
    this.#look();
    return true;
  }

  /** Whoever made the stop file may not have got as far. A token that a person has issued since is left. */
  async revokeEarlier(): Promise<void> {
    const at = this.#state?.at;
    await revokeIssued(this.#dataDir, ({ issuedAt }) => at === undefined || issuedAt <= Date.parse(at));
  }

  #look(): void {
    const before = this.#state;
    this.#state = readStop(this.#dataDir) ?? this.#unsaved;
    if (isDeepStrictEqual(before, this.#state)) return;
    if (!before) this.onStop.emit(stoppedError());
    this.onChange.emit();
  }
}
