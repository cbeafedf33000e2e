import { findCardNumbers } from '../../policy/cardNumbers';
import { siteOf } from '../../policy/sites';
import { TillerError } from '../../protocol/errors';
import type { VaultSecret } from '../../protocol/vault';
import { maskPasswords } from '../actions/filledPasswords';
import type { HeaderMap, RequestEntry } from '../inspect/requestEntry';
import type { PausedRequest } from '../requestChecks';
import type { Session } from '../session';
import type { Tab } from '../tab';
import { EnteredPasswords } from './enteredPasswords';
import { isSameSite } from './isSameSite';

/** A page can name any number of sites. These bound what it can do to the person's screen, and to the log. */
const MAX_SITES_SHOWN = 3;
const MAX_SITES_LOGGED = 100;
const NETWORK_URL = /^(https?|wss?):/;

/** Looks for secrets, passwords and card numbers in what one session sends to other sites. */
export class EgressWatch {
  readonly passwords = new EnteredPasswords();
  readonly #session: Session;
  /** The sites that have been told of, by what was said of them. */
  readonly #told = new Map<string, Set<string>>();
  #intercepting: Promise<unknown> | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  /** From now on each request is held until it is known to take no secret of the vault to another site. */
  intercept(): Promise<unknown> {
    return (this.#intercepting ??= this.#session.requests.add((paused) => this.#refusalOf(paused)));
  }

  /** Warnings come from the tab's network log, so they hold no request up. */
  watch(tab: Tab): void {
    const { network } = tab;
    const wholeRequest = async (entry: RequestEntry): Promise<string> => {
      const body = entry.hasBody ? await network.bodies.sent(entry) : undefined;
      return textOf(entry.url, entry.requestHeaders, body);
    };
    network.onStart.on((entry) => void this.#review(tab, entry, () => wholeRequest(entry)));
    network.onMessageSent.on(({ entry, payload }) => void this.#review(tab, entry, () => Promise.resolve(payload())));
  }

  #refusalOf({ request, frameId }: PausedRequest): TillerError | undefined {
    const url = NETWORK_URL.test(request.url) ? URL.parse(request.url) : null;
    if (!url || this.#session.secrets.all.every(({ origin }) => isSameSite(origin, url))) return undefined;
    const body = Buffer.concat((request.postDataEntries ?? []).map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));
    // A fragment is not sent, but the page that arrives can read it.
    const stray = this.#straySecret(url, textOf(request.url + (request.urlFragment ?? ''), request.headers, body));
    if (!stray) return undefined;
    // A service worker's request is no tab's.
    const tab = this.#session.tabWithFrame(frameId);
    const message = this.#tell(tab ? [tab] : this.#session.tabs, url, 'Refused to send', describe(stray));
    return new TillerError('blocked_by_policy', `${message} Do not try another way.`);
  }

  /** One value may be stored under two names, for two sites. */
  #straySecret(url: URL, text: string): VaultSecret | undefined {
    const found = this.#session.secrets.foundIn(text);
    const atHome = found.filter(({ origin }) => isSameSite(origin, url));
    return found.find(({ value }) => !atHome.some((home) => home.value.includes(value)));
  }

  async #review(tab: Tab, entry: RequestEntry, read: () => Promise<string>): Promise<void> {
    const url = NETWORK_URL.test(entry.url) ? URL.parse(entry.url) : null;
    if (!url) return;
    const passwordTests = this.passwords.foreignTo(url);
    const page = tab.url === 'about:blank' ? (tab.opener ?? tab).url : tab.url;
    const leavesPage = !isSameSite(page, url);
    const escapesChecks = entry.type === 'WebSocket' && !this.#session.secrets.isEmpty;
    if (!leavesPage && !escapesChecks && passwordTests.length === 0) return;

    const text = await read();
    const stray = this.#straySecret(url, text);
    const warn = (what: string): void => void this.#tell([tab], url, 'A request carried', what);
    if (stray) {
      if (escapesChecks) this.#tell([tab], url, 'A WebSocket, which cannot be held back, carried', describe(stray));
      return;
    }
    if (passwordTests.some((holdsPassword) => holdsPassword(text))) warn('a password that was entered elsewhere');
    if (leavesPage && !isFramesOwn(entry, url) && findCardNumbers(text).length > 0) warn('a card number');
  }

  #tell(tabs: Tab[], url: URL, deed: string, what: string): string {
    const { id, control, guard } = this.#session;
    const place = url.protocol === 'https:' || url.protocol === 'wss:' ? siteOf(url.hostname) : url.origin;
    const site = maskPasswords(this.#session, control.typed.mask(place));
    const message = `${deed} ${what} to ${site}.`;
    for (const tab of tabs) if (!control.holdOn(tab)) tab.notices.add({ kind: 'egress', message });

    const sites = this.#told.get(deed + what) ?? new Set();
    if (sites.has(site) || sites.size >= MAX_SITES_LOGGED) return message;
    this.#told.set(deed + what, sites.add(site));
    guard.log.warn(message, { session: id });
    if (sites.size <= MAX_SITES_SHOWN) guard.onWarning.emit(`Session ${id}: ${message}`);
    return message;
  }
}

function describe({ name, origin }: VaultSecret): string {
  return `${name}, a secret for ${origin},`;
}

/** A payment provider's frame sends the card that was entered in it to its own site. */
function isFramesOwn({ type, isAgents, senderOrigin }: RequestEntry, url: URL): boolean {
  return type !== 'Document' && !isAgents && senderOrigin !== undefined && isSameSite(senderOrigin, url);
}

function textOf(url: string, headers: HeaderMap, body: Buffer | string | undefined): string {
  return [url, ...Object.entries(headers).flat(), body?.toString() ?? ''].join('\n');
}
