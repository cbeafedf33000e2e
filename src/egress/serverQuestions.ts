import { Emitter, type Unsubscribe } from '../protocol/emitter';
import { TillerError } from '../protocol/errors';
import { SERVER_ANSWER_WAIT_MS, type ServerGrants } from '../protocol/serverGrants';
import { within } from '../protocol/within';

/** An agent that tries port after port must not bury the person in questions. */
const MAX_QUESTIONS = 10;

/** `unwatched`: the last dashboard has closed, so no answer is near. */
type Ending = 'allowed' | 'denied' | 'unwatched';

/**
 * Asks about local servers in the dashboard, where there is no editor to ask in. A question stands until it is
 * answered, and a yes lasts until Tiller exits.
 */
export class ServerQuestions implements ServerGrants {
  readonly place = "Tiller's dashboard";
  readonly #onChange = new Emitter();
  readonly #allowed = new Set<string>();
  /** Each with the way to answer the call that waits, if one does. */
  readonly #open = new Map<string, (ending: Ending) => void>();
  #views = 0;
  #typed: string | undefined;

  get hosts(): string[] {
    return [...this.#allowed];
  }

  /** One is shown at a time, and a new one never takes its place. */
  get oldest(): string | undefined {
    return this.#open.keys().next().value;
  }

  /** A view shows the questions, and is told of each change, until this is undone. */
  attend(onChange: () => void): Unsubscribe {
    const undo = this.#onChange.on(onChange);
    this.#views++;
    return () => {
      undo();
      if (--this.#views === 0) for (const release of this.#open.values()) release('unwatched');
    };
  }

  noteTyped(server: string | undefined): void {
    this.#typed = server;
    if (server !== undefined && this.#open.has(server)) this.answer(server, true);
  }

  async ask(server: string): Promise<boolean | undefined> {
    if (server === this.#typed) {
      this.#allowed.add(server);
      return true;
    }
    if (!this.#open.has(server) && this.#open.size >= MAX_QUESTIONS) return undefined;
    const ending = new Promise<Ending>((resolve) => this.#open.set(server, resolve));
    this.#onChange.emit();
    if (this.#views === 0) return undefined;
    const ended = await within(SERVER_ANSWER_WAIT_MS, ending);
    return ended === 'unwatched' ? undefined : ended === 'allowed';
  }

  /** Whoever calls this has made sure that the answer is the person's. */
  answer(server: string, isAllowed: boolean): void {
    const tell = this.#open.get(server);
    if (!tell) throw noSuchQuestion();
    if (isAllowed) this.#allowed.add(server);
    this.#open.delete(server);
    tell(isAllowed ? 'allowed' : 'denied');
    this.#onChange.emit();
  }
}

export function noSuchQuestion(): TillerError {
  return new TillerError('not_found', 'Nobody is asking for that server, so this answer changes nothing.');
}
