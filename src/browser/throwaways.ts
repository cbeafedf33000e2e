import type { Caller } from '../protocol/caller';
import { toTillerError } from '../protocol/errors';
import type { Options } from '../protocol/options';
import type { Session } from './session';
import type { Sessions } from './sessions';

export interface ThrowawayRequest {
  /** Only a profile that is named here is used. */
  profile?: string | undefined;
  /** Gets the next browser ready, on a blank tab. Without it, no browser is kept ready after this one. */
  warmUp?: ((spare: Session) => Promise<void>) | undefined;
}

/** Belongs to no token, until a caller takes it. */
const NOBODY: Caller = { id: 'spare', name: 'Tiller', tokenName: '', isOwner: false };
/** More browsers at once on one machine would only slow each other. */
const MAX_AT_ONCE = 4;

/** Sessions that serve one piece of work each. Every one is a browser that has opened no page before. */
export class Throwaways {
  readonly #sessions: Sessions;
  readonly #options: Options;
  #inUse = 0;
  #spare: Promise<Session | undefined> | undefined;

  constructor(sessions: Sessions, options: Options) {
    this.#sessions = sessions;
    this.#options = options;
  }

  /** Lends a session and then closes it. Past the limits it waits for its turn, until the signal aborts. */
  async lend<Result>(
    caller: Caller,
    signal: AbortSignal,
    { profile, warmUp }: ThrowawayRequest,
    use: (session: Session) => Promise<Result>,
  ): Promise<Result> {
    while (this.#mustWait()) await this.#nextChange(signal);
    this.#inUse++;
    let session: Session | undefined;
    try {
      session = await this.#take(caller, profile);
      session.hold();
      signal.throwIfAborted();
      return await use(session);
    } finally {
      // The result does not wait for the browser to go, unless that has logins to save.
      const closed = new Promise(setImmediate).then(() => session?.close()).catch(() => undefined);
      if (profile !== undefined) await closed;
      void closed.then(() => {
        this.#inUse--;
        if (warmUp && session?.source === 'launched' && this.#inUse === 0) this.#spare ??= this.#startSpare(warmUp);
        this.#sessions.onChange.emit();
      });
    }
  }

  /** With none in use, waiting would free no room, so opening says that the limit is reached. */
  #mustWait(): boolean {
    const isCrowded = !this.#sessions.sources.grid && this.#inUse >= MAX_AT_ONCE;
    return isCrowded || (this.#inUse > 0 && this.#hasNoRoom());
  }

  #hasNoRoom(): boolean {
    const others = this.#sessions.all.filter(({ isThrowaway }) => !isThrowaway);
    return others.length + this.#inUse >= this.#options.maxSessions;
  }

  #nextChange(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const finish = (): void => {
        unsubscribe();
        signal.removeEventListener('abort', finish);
        if (signal.aborted) reject(toTillerError(signal.reason));
        else resolve();
      };
      const unsubscribe = this.#sessions.onChange.on(finish);
      signal.addEventListener('abort', finish);
      if (signal.aborted) finish();
    });
  }

  async #take(caller: Caller, profile: string | undefined): Promise<Session> {
    const waiting = profile === undefined ? this.#spare : undefined;
    if (waiting) this.#spare = undefined;
    const spare = await waiting;
    if (spare && !spare.isClosed) return this.#sessions.claim(spare, caller);
    return this.#sessions.open(caller, { profile, headed: false, isThrowaway: true });
  }

  /** It closes by itself once it has been idle. A failure here is met again, and told, by the next piece of work. */
  async #startSpare(warmUp: (spare: Session) => Promise<void>): Promise<Session | undefined> {
    let spare: Session | undefined;
    try {
      spare = await this.#sessions.openUnlisted(NOBODY);
      await warmUp(spare);
      return spare;
    } catch {
      await spare?.close().catch(() => undefined);
      return undefined;
    }
  }
}
