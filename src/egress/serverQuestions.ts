import { isListed, parseHostEntry } from '../policy/hostList';
import { Emitter, type Unsubscribe } from '../protocol/emitter';
import { TillerError } from '../protocol/errors';
import {
  MAX_SERVER_QUESTIONS,
  SERVER_ANSWER_WAIT_MS,
  type ServerAnswer,
  type ServerGrants,
  type ServerQuestion,
} from '../protocol/serverGrants';
import { within } from '../protocol/within';

/** A dashboard that is reloaded is gone for a moment. */
const RETURN_WAIT_MS = 5000;

interface OpenQuestion {
  /** As it was last asked. */
  question: ServerQuestion;
  /** The calls that wait listen here. */
  onAnswer: Emitter<ServerAnswer>;
}

/**
 * Asks about local servers in the dashboard, where there is no editor to ask in. A question stands until it is
 * answered, and a yes lasts until Tiller exits.
 */
export class ServerQuestions implements ServerGrants {
  readonly place: string;
  readonly #onChange = new Emitter();
  readonly #allowed = new Set<string>();
  readonly #open = new Map<string, OpenQuestion>();
  #views = 0;
  #absence: NodeJS.Timeout | undefined;
  #typed: string | undefined;

  constructor(dashboardAddress: string) {
    this.place = `the dashboard at ${dashboardAddress}`;
  }

  get hosts(): string[] {
    return [...this.#allowed];
  }

  /** Oldest first. One is shown at a time, so a new one never takes its place. */
  get open(): ServerQuestion[] {
    return [...this.#open.values()].map(({ question }) => question);
  }

  /** A view shows the questions, and is told of each change, until this is undone. */
  attend(onChange: () => void): Unsubscribe {
    const undo = this.#onChange.on(onChange);
    this.#views++;
    clearTimeout(this.#absence);
    return () => {
      undo();
      if (--this.#views === 0) this.#absence = setTimeout(() => this.#endWaits('unseen'), RETURN_WAIT_MS).unref();
    };
  }

  noteTyped(server: string | undefined): void {
    this.#typed = server;
    if (server !== undefined && this.#open.has(server)) this.#allow(server);
  }

  async ask(question: ServerQuestion): Promise<ServerAnswer> {
    const { server } = question;
    if (server === this.#typed) {
      this.#allow(server);
      return 'allowed';
    }
    if (!this.#open.has(server) && this.#open.size >= MAX_SERVER_QUESTIONS) return 'crowded';
    const onAnswer = this.#open.get(server)?.onAnswer ?? new Emitter<ServerAnswer>();
    this.#open.set(server, { question, onAnswer });
    this.#onChange.emit();
    if (this.#views === 0) return 'unseen';
    let stopListening: Unsubscribe | undefined;
    const answer = new Promise<ServerAnswer>((resolve) => (stopListening = onAnswer.on(resolve)));
    return (await within(SERVER_ANSWER_WAIT_MS, answer).finally(stopListening)) ?? 'unanswered';
  }

  /** Whoever calls this has made sure that the answer is the person's. */
  answer(server: string, isAllowed: boolean): void {
    if (!this.#open.has(server)) throw noSuchQuestion();
    if (isAllowed) this.#allow(server);
    else this.#end(server, 'denied');
  }

  withdrawAll(): void {
    this.#endWaits('withdrawn');
    this.#open.clear();
    this.#onChange.emit();
  }

  #endWaits(answer: ServerAnswer): void {
    for (const { onAnswer } of this.#open.values()) onAnswer.emit(answer);
  }

  #allow(server: string): void {
    this.#allowed.add(server);
    this.#end(server, 'allowed');
  }

  /** One answer holds for all names of the server, such as localhost and 127.0.0.1. */
  #end(server: string, answer: ServerAnswer): void {
    for (const [asked, { onAnswer }] of this.#open) {
      if (!isListed([parseHostEntry(server)], parseHostEntry(asked))) continue;
      this.#open.delete(asked);
      onAnswer.emit(answer);
    }
    this.#onChange.emit();
  }
}

export function noSuchQuestion(): TillerError {
  return new TillerError('not_found', 'Nobody is asking for that server, so this answer changes nothing.');
}
