import type { Answer, Card } from '../../protocol/approvals';
import { Emitter, type Unsubscribe } from '../../protocol/emitter';
import { messageOf, TillerError } from '../../protocol/errors';
import type { Host } from '../../protocol/host';
import { writeGrant } from '../../store/siteGrants';

/** Shows a card in the caller's own MCP client. Undefined if it is put aside there. The signal withdraws it. */
export type Elicit = (card: Card, signal: AbortSignal) => Promise<Answer | undefined>;

/** `unasked`: there was nobody to ask. `void`: the page changed. `withdrawn`: the call ended first. */
export type Outcome = Answer | 'unanswered' | 'unasked' | 'void' | 'withdrawn';

export interface Ending {
  answer: Outcome;
  /** Where the person answered. */
  via?: 'view' | 'client' | undefined;
}

interface OpenCard {
  card: Card;
  end(ending: Ending): void;
}

/** The cards of one runtime that wait for the person. Wherever one is shown, the first answer ends it everywhere. */
export class Approvals {
  /** A card opened or ended. */
  readonly onChange = new Emitter();
  readonly #dataDir: string;
  readonly #host: Host;
  readonly #open = new Map<string, OpenCard>();
  #views = 0;

  constructor(dataDir: string, host: Host) {
    this.#dataDir = dataDir;
    this.#host = host;
  }

  /** Oldest first. */
  get cards(): Card[] {
    return [...this.#open.values()].map(({ card }) => card);
  }

  /** A view shows the cards, and is told of each change, until this is undone. */
  attend(onChange: () => void): Unsubscribe {
    const undo = this.onChange.on(onChange);
    let isAttending = true;
    this.#views++;
    return () => {
      if (isAttending) this.#views--;
      isAttending = false;
      undo();
    };
  }

  /** Shows a card until it is answered, or until `ended` gives another ending. */
  async ask(card: Card, ended: Promise<Outcome>, elicit: Elicit | undefined): Promise<Ending> {
    if (!elicit && !this.#isShown) return { answer: 'unasked' };
    const withdrawal = new AbortController();
    const ending = await new Promise<Ending>((end) => {
      this.#open.set(card.id, { card, end });
      this.onChange.emit();
      void ended.then((answer) => this.#end(card.id, { answer }));
      if (elicit) void this.#askClient(card, elicit, withdrawal.signal);
    });
    if (ending.via !== 'client') withdrawal.abort('The request has ended.');
    return ending;
  }

  /** Whoever calls this has made sure that the answer is the person's. */
  answer(id: string, answer: Answer, via: Ending['via']): void {
    const open = this.#open.get(id);
    if (!open) throw new TillerError('not_found', 'That request has ended, so this answer changes nothing.');
    if (answer === 'always') writeGrant(this.#dataDir, open.card.site, 'full');
    this.#end(id, { answer, via });
  }

  get #isShown(): boolean {
    return this.#views > 0 || this.#host.notifiesPerson === true;
  }

  #end(id: string, ending: Ending): void {
    this.#open.get(id)?.end(ending);
    if (this.#open.delete(id)) this.onChange.emit();
  }

  async #askClient(card: Card, elicit: Elicit, signal: AbortSignal): Promise<void> {
    try {
      const answer = await elicit(card, signal);
      if (answer) this.answer(card.id, answer, 'client');
    } catch (error) {
      if (!signal.aborted) this.#host.log.warn("The MCP client's answer was not used", { error: messageOf(error) });
    }
    if (!this.#isShown) this.#end(card.id, { answer: 'unanswered' });
  }
}
