import type { Sessions } from '../browser/sessions';
import type { Caller } from '../protocol/caller';
import { TillerError } from '../protocol/errors';
import type { Secret } from './entry';
import { recordOf, type SessionRecord } from './sessionRecord';
import { toRun, type Recorded } from './toRun';

const MAX_CLOSED = 10;

export interface ClosedRun extends Recorded {
  id: string;
  creator: Caller;
}

/** The records of a runtime's sessions. An agent often closes its session before anybody asks for the run. */
export class Runs {
  readonly #sessions: Sessions;
  readonly #followed = new WeakSet<SessionRecord>();
  #closed: ClosedRun[] = [];

  constructor(sessions: Sessions) {
    this.#sessions = sessions;
    sessions.onChange.on(() => {
      for (const session of sessions.all) this.#follow(recordOf(session));
    });
  }

  /** Newest first. */
  closed(caller: Caller): ClosedRun[] {
    return this.#closed.filter(({ creator }) => caller.isOwner || creator.tokenName === caller.tokenName);
  }

  /** Of the named session, else the caller's own, else the one that it closed last. A closed one has no secrets. */
  async get(
    caller: Caller,
    id: string | undefined,
    looksAgain: boolean,
  ): Promise<Recorded & { secrets: Map<string, Secret> }> {
    const open = id
      ? this.#sessions.list(caller).find((session) => session.id === id)
      : this.#sessions.selected(caller);
    if (open) {
      await recordOf(open).complete(looksAgain);
      return toRun(recordOf(open));
    }
    const closed = this.closed(caller).find((run) => (id ? run.id === id : run.creator.id === caller.id));
    if (closed) return { ...closed, secrets: new Map() };
    const cause = id
      ? `There is no record of a session ${JSON.stringify(id.slice(0, 40))}.`
      : 'You have no session yet.';
    throw new TillerError('not_found', `${cause} Open a page and act on it first.`);
  }

  #follow(record: SessionRecord): void {
    if (this.#followed.has(record)) return;
    this.#followed.add(record);
    const { id, creator, onClosing } = record.session;
    onClosing.on(() => {
      if (record.isReplay || record.entries.lastId === 0) return;
      const { run, pages } = toRun(record);
      this.#closed = [{ id, creator, run, pages }, ...this.#closed].slice(0, MAX_CLOSED);
    });
  }
}
