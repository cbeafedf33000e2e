import type { Caller } from '../../protocol/caller';
import type { Challenge } from '../../protocol/challenge';
import { Emitter, type Unsubscribe } from '../../protocol/emitter';
import { TillerError } from '../../protocol/errors';
import type { TypingReport } from '../../protocol/typingReport';
import type { AgentMessage } from '../../protocol/uiControl';
import type { Session } from '../session';
import type { Tab } from '../tab';
import { familyOf } from '../tabFamily';
import type { Turn } from '../turn';
import { Hold, type HoldEnd } from './hold';
import { TypedTexts } from './typedTexts';
import { TypingWatch } from './typingWatch';

/** An agent's request that a person take over. It is open until it has an outcome. */
export interface Handoff extends AgentMessage {
  /** What the page showed. Its going ends the handoff. */
  readonly challenge: Challenge | undefined;
  outcome?: HoldEnd | 'declined';
}

interface TabControl {
  /** Oldest first. Only the last can still be on. */
  readonly holds: Hold[];
  viewers: number;
  watch?: TypingWatch | undefined;
  handoff?: Handoff | undefined;
  note?: AgentMessage | undefined;
  /** How the last hold ended, until the agent has been told. */
  untold?: HoldEnd | undefined;
}

export function heldError({ id }: Tab): TillerError {
  const next = 'Try again later, or call browser_challenge with action wait: it returns when they hand it back.';
  return new TillerError('held_by_person', `A person has taken over tab ${id}. ${next}`);
}

/** Who has each tab of one session: its agents, or a person. */
export class Control {
  /** A hold, a handoff or a note began or ended. */
  readonly onChange = new Emitter();
  readonly typed: TypedTexts;
  readonly #session: Session;
  readonly #states = new WeakMap<Tab, TabControl>();
  readonly #holds = new Set<Hold>();
  readonly #agentTurns = new Set<Turn>();
  /** By the caller's id. */
  readonly #lastAsked = new Map<string, Tab>();

  constructor(session: Session) {
    this.#session = session;
    this.typed = new TypedTexts(session.secrets);
  }

  get heldTabs(): Tab[] {
    return [...this.#holds].flatMap(({ tabs }) => [...tabs]);
  }

  holdOn(tab: Tab): Hold | undefined {
    const last = this.lastHoldOn(tab);
    return last?.endedAt === Infinity ? last : undefined;
  }

  wasHeldAt(tab: Tab, time: number): boolean {
    return this.#stateOf(tab).holds.some(({ startedAt, endedAt }) => startedAt <= time && time <= endedAt);
  }

  lastHoldOn(tab: Tab): Hold | undefined {
    return this.#states.get(tab)?.holds.at(-1);
  }

  /** Open, or ended with an outcome that no wait has taken yet. */
  handoffOn(tab: Tab): Handoff | undefined {
    return this.#states.get(tab)?.handoff;
  }

  requestOn(tab: Tab): Handoff | undefined {
    const handoff = this.handoffOn(tab);
    return handoff?.outcome ? undefined : handoff;
  }

  /** The tab that the caller last handed off, until it has learnt how that ended. The tab may have closed. */
  unsettledTabOf({ id }: Caller): Tab | undefined {
    const tab = this.#lastAsked.get(id);
    return tab && this.handoffOn(tab) ? tab : undefined;
  }

  /** An agent has learnt that the tab closed, which is the end of any handoff on it. */
  markToldOfClosing(tab: Tab): void {
    this.#stateOf(tab).handoff = undefined;
  }

  takeOutcome(tab: Tab): Handoff['outcome'] {
    const outcome = this.handoffOn(tab)?.outcome;
    if (outcome) this.#stateOf(tab).handoff = undefined;
    return outcome;
  }

  noteOn(tab: Tab): AgentMessage | undefined {
    return this.#states.get(tab)?.note;
  }

  untoldEndOn(tab: Tab): HoldEnd | undefined {
    return this.#states.get(tab)?.untold;
  }

  markTold(tab: Tab): void {
    this.#stateOf(tab).untold = undefined;
    this.takeOutcome(tab);
  }

  /** Refuses an agent's turn on a held tab. Any other ends the moment that a person takes over. */
  admit(turn: Turn): void {
    if (this.holdOn(turn.tab)) throw heldError(turn.tab);
    this.#agentTurns.add(turn);
    turn.signal.addEventListener('abort', () => this.#agentTurns.delete(turn));
  }

  async takeOver(tab: Tab): Promise<void> {
    const ending = this.holdOn(tab)?.ending;
    if (ending) await ending;
    if (!this.holdOn(tab) && !tab.signal.aborted) {
      const hold = new Hold(this.#session, () => void this.#end(hold, 'lapsed'));
      this.#holds.add(hold);
      for (const member of familyOf(tab)) this.#join(hold, member);
      this.#announce();
    }
    await this.#stateOf(tab).watch?.ready;
  }

  async handBack(tab: Tab, end: HoldEnd): Promise<void> {
    const hold = this.holdOn(tab);
    if (hold) await this.#end(hold, end);
  }

  /** Whether a person's input may go to the tab. It resolves once what they type there would be known as theirs. */
  async admitInput(tab: Tab): Promise<boolean> {
    await this.#states.get(tab)?.watch?.ready;
    const hold = this.holdOn(tab);
    return hold !== undefined && !hold.ending;
  }

  ask(tab: Tab, caller: Caller, handoff: Handoff): void {
    this.#lastAsked.set(caller.id, tab);
    this.#stateOf(tab).handoff = handoff;
    // In the browser's own window there is no button to press first.
    if (this.#session.hasWindow) this.#watchTyping(tab);
    this.#announce();
  }

  /** Ends a request that nobody has taken up. */
  closeRequest(tab: Tab, outcome: 'declined' | 'cleared'): void {
    const request = this.requestOn(tab);
    if (!request || this.holdOn(tab)) return;
    request.outcome = outcome;
    void this.#stopWatching(tab);
    this.#announce();
  }

  /** The agent has left the page that it asked about. */
  withdrawRequest(tab: Tab): void {
    this.closeRequest(tab, 'cleared');
    this.takeOutcome(tab);
  }

  setNote(tab: Tab, note: AgentMessage | undefined): void {
    this.#stateOf(tab).note = note;
    this.#announce();
  }

  /** A view shows the tab, until this is undone. A hold that is watched does not lapse. */
  attend(tab: Tab): Unsubscribe {
    const count = (change: number): void => {
      this.#stateOf(tab).viewers += change;
      this.#reviewViewers();
    };
    count(1);
    return () => count(-1);
  }

  /** Takes a new tab into the hold that it came from. One opened by a modified click names no opener. */
  adopt(tab: Tab, isOpenedByTiller: boolean): void {
    const mayBePersons = !isOpenedByTiller && this.#agentTurns.size === 0;
    const hold = tab.opener ? this.holdOn(tab.opener) : mayBePersons ? [...this.#holds].at(-1) : undefined;
    if (hold) this.#join(hold, tab);
  }

  /** The tab has changed, or closed. */
  review(tab: Tab): void {
    const hold = this.holdOn(tab);
    if (!hold) return;
    this.typed.recordQueryOf(tab.url);
    if (!tab.signal.aborted) return;
    hold.tabs.delete(tab);
    this.#reviewViewers();
    if (hold.tabs.size === 0) void this.#end(hold, 'done');
  }

  #stateOf(tab: Tab): TabControl {
    const state = this.#states.get(tab) ?? { holds: [], viewers: 0 };
    this.#states.set(tab, state);
    return state;
  }

  #join(hold: Hold, tab: Tab): void {
    hold.tabs.add(tab);
    this.#stateOf(tab).holds.push(hold);
    for (const turn of this.#agentTurns) {
      if (turn.tab === tab) turn.interrupt(heldError(tab));
    }
    this.#watchTyping(tab);
    this.#reviewViewers();
  }

  #end(hold: Hold, end: HoldEnd): Promise<void> {
    return (hold.ending ??= (async () => {
      // The last keys must be on record before an agent can look.
      await Promise.all([...hold.tabs].map((tab) => this.#stopWatching(tab)));
      hold.close();
      this.#holds.delete(hold);
      for (const tab of hold.tabs) {
        this.#stateOf(tab).untold = end;
        const request = this.requestOn(tab);
        if (request) request.outcome = end;
      }
      this.#announce();
    })());
  }

  #watchTyping(tab: Tab): void {
    this.#stateOf(tab).watch ??= new TypingWatch(tab, (report) => this.#hear(tab, report));
  }

  async #stopWatching(tab: Tab): Promise<void> {
    const state = this.#stateOf(tab);
    const { watch } = state;
    state.watch = undefined;
    await watch?.close();
  }

  #hear(tab: Tab, report: TypingReport): void {
    const isAgentAtWork = [...this.#agentTurns].some((turn) => turn.tab === tab);
    if (!this.holdOn(tab) && this.requestOn(tab) && !isAgentAtWork) void this.takeOver(tab);
    const hold = this.holdOn(tab);
    hold?.noteInput();
    if (!hold || report.entry === undefined) return;
    const { entry, lines, passwordAt } = report;
    this.typed.record(entry, lines);
    if (passwordAt !== undefined) this.#session.egress.passwords.note(lines.join(''), passwordAt, entry);
  }

  #reviewViewers(): void {
    for (const hold of this.#holds) hold.setWatched([...hold.tabs].some((tab) => this.#stateOf(tab).viewers > 0));
  }

  #announce(): void {
    this.onChange.emit();
    this.#session.onChange.emit();
  }
}
