import type { Access } from '../../access/access';
import { refusalOf, rulesOf, type DomainRules, type WrittenLists } from '../../policy/domainRules';
import type { Endpoint } from '../../policy/urls';
import { TillerError } from '../../protocol/errors';
import type { Session } from '../session';
import type { Tab } from '../tab';
import { TabRules } from './tabRules';

const MAX_NARROWINGS = 100;

/** Where one browser may go: the global rules, its creator's, its own and each tab's. */
export class SessionRules {
  readonly tabs: TabRules;
  readonly #session: Session;
  readonly #access: Access;
  readonly #own: DomainRules[] = [];
  #narrowings = 0;
  #cacheGuard: Promise<unknown> | undefined;

  constructor(session: Session, access: Access) {
    this.#session = session;
    this.#access = access;
    this.tabs = new TabRules(session);
  }

  refusalOf(where: Endpoint | URL, tab?: Tab): TillerError | undefined {
    return (
      this.#access.refusalOf(this.#session.creator, where) ??
      refusalOf(this.#own, where) ??
      (tab && this.tabs.refusalOf(where, tab))
    );
  }

  /** Asked before a name is looked up, since a look-up can carry data too. */
  check(url: URL, tab?: Tab): void {
    const refusal = this.refusalOf(url, tab);
    if (refusal) throw refusal;
  }

  /** What the proxy would say to a request, for a browser whose traffic does not pass it. */
  async refusalOfRequest(address: string): Promise<TillerError | undefined> {
    const url = new URL(address);
    return this.refusalOf(url) ?? (await this.#session.proxy.refusalOfAddress(url));
  }

  /** Before the first tab. */
  async start(): Promise<void> {
    const { browser, requests } = this.#session;
    if (!browser.capabilities.has('proxy')) await requests.add(({ request }) => this.refusalOfRequest(request.url));
    await this.enforce();
  }

  /** The rules may have changed since the page came, or a service worker may have answered for its server. */
  checkPageOf(tab: Tab): void {
    const url = tab.load.isErrorPage ? null : URL.parse(tab.url.replace(/^blob:/, ''));
    if (url) this.check(url, tab);
  }

  /** For the session's proxy, which cannot tell whose connection it is. */
  async admitConnection(endpoint: Endpoint): Promise<void> {
    const refusal = this.refusalOf(endpoint) ?? (await this.tabs.refusalOfConnection(endpoint));
    if (refusal) throw refusal;
  }

  /** Adds a layer for the session, or for one tab and those that it opens. No layer is ever taken away. */
  async narrow(lists: WrittenLists, tab?: Tab): Promise<void> {
    const layer = rulesOf(
      `the rules of ${tab ? `tab ${tab.id}` : `session ${this.#session.id}`}`,
      lists,
      'invalid_input',
    );
    if (layer.length === 0) return;
    if (++this.#narrowings > MAX_NARROWINGS) {
      throw new TillerError('limit_reached', `A session can be narrowed ${MAX_NARROWINGS} times. Create a new one.`);
    }
    if (tab) return this.tabs.add(tab, layer);
    this.#own.push(...layer);
    await this.enforce();
  }

  /** Applies the rules to what is already open. */
  async enforce(): Promise<void> {
    const { proxy, profile, creator, requests } = this.#session;
    proxy.cut((endpoint) => this.refusalOf(endpoint) !== undefined);
    // A profile's cache may hold a site that it would not be let fetch now.
    if (profile && (this.#own.length > 0 || this.#access.hasRulesFor(creator))) {
      await (this.#cacheGuard ??= requests.add(({ request }) => this.refusalOf(new URL(request.url))));
    }
  }
}
