import { BoundedLog } from '../../browser/boundedLog';
import type { Tab } from '../../browser/tab';
import type { Turn } from '../../browser/turn';
import type { Caller } from '../../protocol/caller';
import type { TillerError } from '../../protocol/errors';
import { shorten } from '../../protocol/shorten';
import type { CallRow } from '../../protocol/uiViews';
import type { CommandInfo, Reply } from '../command';
import { CallRecord } from './callRecord';
import { titleOf } from './describeInput';

const MAX_CALLS = 2000;
const MAX_SIZE = 2_000_000;
const MAX_CALLER_LENGTH = 60;

/** What the pipeline tells the log of one call. */
export interface CallTrace {
  /** Wraps the call's work on a tab. */
  around<Result>(work: (turn: Turn) => Promise<Result>): (turn: Turn) => Promise<Result>;
  finish(result: Reply | TillerError): void;
}

/** The latest calls of all callers, in memory, for a person to follow. */
export class ActivityLog {
  readonly calls = new BoundedLog<CallRow>(MAX_CALLS, MAX_SIZE);
  readonly #secrets: readonly string[];
  readonly #agentsUse = new WeakMap<Tab, { running: number; endedAt: number }>();

  /** `secrets` are hidden wherever they turn up. */
  constructor(secrets: readonly string[]) {
    this.#secrets = secrets;
  }

  /** Undefined for a call that is not listed. */
  begin(caller: Caller, command: CommandInfo, input: unknown): CallTrace | undefined {
    if (!(command.isListed ?? !command.ownerOnly)) return undefined;
    const who = {
      caller: shorten(caller.name, MAX_CALLER_LENGTH),
      command: command.name,
      title: titleOf(command, input),
    };
    const row = this.calls.add((id) => ({ id, ...who, startedAt: Date.now(), asked: [], summary: '', changes: [] }));
    const record = new CallRecord(row, command, input, this.#secrets);
    return {
      around: (work) => (turn) => {
        record.enter(turn);
        if (!command.ownerOnly) this.#noteUse(turn);
        return work(turn);
      },
      finish: (result) => {
        record.finish(result);
        this.calls.charge(row, [...row.asked, row.summary, ...row.changes].join('').length);
      },
    };
  }

  /** How long ago an agent's last turn on the tab ended, which is 0 while one goes on. */
  idleMsOf(tab: Tab): number {
    const { running = 0, endedAt = 0 } = this.#agentsUse.get(tab) ?? {};
    return running > 0 ? 0 : Date.now() - endedAt;
  }

  #noteUse({ tab, signal }: Turn): void {
    const use = this.#agentsUse.get(tab) ?? { running: 0, endedAt: 0 };
    this.#agentsUse.set(tab, use);
    use.running++;
    signal.addEventListener('abort', () => {
      use.running--;
      use.endedAt = Date.now();
    });
  }
}
