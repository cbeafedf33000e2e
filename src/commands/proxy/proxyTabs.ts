import { restedMs } from '../../browser/live/stills';
import type { Session } from '../../browser/session';
import type { Tab } from '../../browser/tab';

const MAX_TABS = 32;

const ofSessions = new WeakMap<Session, ProxyTabs>();

/** The tabs that the proxy has opened in one session. It closes these when they are idle, and no others. */
export class ProxyTabs {
  readonly #session: Session;
  readonly #bySite = new Map<string, Promise<Tab>>();
  /** The last used last. */
  readonly #own = new Map<Tab, { users: number; timer?: NodeJS.Timeout }>();

  static of(session: Session): ProxyTabs {
    const tabs = ofSessions.get(session) ?? new ProxyTabs(session);
    ofSessions.set(session, tabs);
    return tabs;
  }

  private constructor(session: Session) {
    this.#session = session;
  }

  async forSite(site: string): Promise<Tab> {
    const known = this.#bySite.get(site);
    const tab = await known?.catch(() => undefined);
    if (tab && !tab.signal.aborted) return tab;
    // Another request may have replaced it meanwhile.
    if (this.#bySite.get(site) !== known) return this.forSite(site);
    const opening = this.open();
    this.#bySite.set(site, opening);
    const opened = await opening;
    opened.signal.addEventListener('abort', () => this.#bySite.get(site) === opening && this.#bySite.delete(site));
    return opened;
  }

  async open(): Promise<Tab> {
    const spare = this.#own.size >= MAX_TABS && [...this.#own.keys()].find((tab) => this.#isIdle(tab));
    if (spare) void spare.close();
    const tab = await this.#session.openTab();
    this.#own.set(tab, { users: 0 });
    tab.signal.addEventListener('abort', () => {
      clearTimeout(this.#own.get(tab)?.timer);
      this.#own.delete(tab);
    });
    return tab;
  }

  async use<Result>(tab: Tab, work: () => Promise<Result>): Promise<Result> {
    const use = this.#own.get(tab);
    if (!use) return work();
    this.#own.delete(tab);
    this.#own.set(tab, use);
    use.users++;
    return work().finally(() => {
      use.users--;
      this.#closeWhenIdle(tab);
    });
  }

  #closeWhenIdle(tab: Tab): void {
    const use = this.#own.get(tab);
    if (!use) return;
    const review = (): void => (this.#isIdle(tab) ? void tab.close() : this.#closeWhenIdle(tab));
    clearTimeout(use.timer);
    use.timer = setTimeout(review, this.#session.options.proxyTabIdleMs).unref();
  }

  /** An agent, a WebDriver session or a person may be using it too. */
  #isIdle(tab: Tab): boolean {
    const isBusy = this.#own.get(tab)?.users !== 0 || this.#session.control.holdOn(tab) !== undefined;
    return !isBusy && (this.#own.size >= MAX_TABS || restedMs(tab) >= this.#session.options.proxyTabIdleMs / 2);
  }
}
