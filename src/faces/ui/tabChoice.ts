import type { Sessions } from '../../browser/sessions';
import type { Tab } from '../../browser/tab';
import { lastUsedTab, onTabUse } from '../../browser/live/tabUse';
import { Emitter, type Unsubscribe } from '../../protocol/emitter';

/** For this long after a person's click or key, an agent does not take the view away. */
const PERSON_IS_BUSY_MS = 5000;

/** Which tab one UI shows: the one that the person picked, or else the one that an agent last opened or used. */
export class TabChoice {
  /** The choice changed, or anything about any session or tab. */
  readonly onChange = new Emitter();
  readonly #sessions: Sessions;
  readonly #known = new WeakSet<Tab>();
  readonly #undo: Unsubscribe[];
  #tab: Tab | undefined;
  #isFollowing = true;
  #busyTimer: NodeJS.Timeout | undefined;
  /** Where an agent went while the person was busy. */
  #missed: Tab | undefined;

  constructor(sessions: Sessions) {
    this.#sessions = sessions;
    for (const tab of this.#openTabs()) this.#known.add(tab);
    this.#tab = lastUsedTab(sessions) ?? this.#openTabs().at(-1);
    this.#undo = [sessions.onChange.on(() => this.#review()), onTabUse(sessions, (tab) => this.#follow(tab))];
  }

  get tab(): Tab | undefined {
    return this.#tab;
  }

  get isFollowing(): boolean {
    return this.#isFollowing;
  }

  pick(tab: Tab): void {
    this.#missed = undefined;
    this.#show(tab);
  }

  setFollowing(isFollowing: boolean): void {
    this.#isFollowing = isFollowing;
    if (isFollowing) {
      this.#endBusy();
      this.#tab = lastUsedTab(this.#sessions) ?? this.#tab;
    }
    this.onChange.emit();
  }

  notePersonInput(): void {
    clearTimeout(this.#busyTimer);
    this.#busyTimer = setTimeout(() => this.#endBusy(), PERSON_IS_BUSY_MS);
  }

  close(): void {
    clearTimeout(this.#busyTimer);
    for (const unsubscribe of this.#undo) unsubscribe();
  }

  get #isPersonBusy(): boolean {
    return this.#busyTimer !== undefined;
  }

  #endBusy(): void {
    const missed = this.#missed;
    clearTimeout(this.#busyTimer);
    this.#busyTimer = undefined;
    this.#missed = undefined;
    if (missed && !missed.signal.aborted) this.#follow(missed);
  }

  #openTabs(): Tab[] {
    return this.#sessions.all.flatMap((session) => session.tabs);
  }

  #review(): void {
    const open = this.#openTabs();
    for (const tab of open.filter((candidate) => !this.#known.has(candidate))) {
      this.#known.add(tab);
      const isPersonsPopup = (this.#isPersonBusy || isHeld(tab)) && tab.opener === this.#tab;
      if (isPersonsPopup) this.#show(tab);
      else this.#follow(tab);
    }
    if (!this.#tab || !open.includes(this.#tab)) {
      const nearest = [this.#tab?.opener, this.#tab?.session.tabs.at(-1), open.at(-1)];
      this.#tab = nearest.find((tab) => tab && open.includes(tab));
    }
    // With nothing left to stay on, the next agent should not go unseen.
    if (!this.#tab) this.#isFollowing = true;
    this.onChange.emit();
  }

  #follow(tab: Tab): void {
    if (this.#tab && isHeld(this.#tab)) return;
    if (this.#isPersonBusy) this.#missed = tab;
    else if (this.#isFollowing) this.#show(tab);
  }

  #show(tab: Tab): void {
    if (tab === this.#tab) return;
    this.#tab = tab;
    this.onChange.emit();
  }
}

function isHeld(tab: Tab): boolean {
  return !tab.signal.aborted && tab.session.control.holdOn(tab) !== undefined;
}
