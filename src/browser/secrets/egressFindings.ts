import { siteOf } from '../../policy/sites';
import { TillerError } from '../../protocol/errors';
import type { VaultSecret } from '../../protocol/vault';
import { maskPasswords } from '../actions/filledPasswords';
import type { RequestEntry } from '../inspect/requestEntry';
import type { Session } from '../session';
import type { Tab } from '../tab';

/** A page can name any number of sites. These bound what it can do to the person's screen, and to the log. */
const MAX_SITES_SHOWN = 3;
const MAX_SITES_LOGGED = 100;

/** What one request was found to carry. */
export interface Cargo {
  secrets: VaultSecret[];
  /** Where each of its passwords was entered. */
  passwordOrigins: string[];
  hasCard: boolean;
}

/** Decides whether what a request carries is leaving its site, and tells the agent and the person. */
export class EgressFindings {
  readonly #session: Session;
  /** The sites that have been told of, by what was said of them. */
  readonly #told = new Map<string, Set<string>>();

  constructor(session: Session) {
    this.#session = session;
  }

  refusalOf(url: URL, secrets: VaultSecret[], frameId: string): TillerError | undefined {
    const stray = strayOf(secrets, url);
    if (!stray) return undefined;
    // A service worker's request is no tab's.
    const tab = this.#session.tabWithFrame(frameId);
    const message = this.#tell(tab ? [tab] : this.#session.tabs, url, `Refused to send ${describe(stray)}`);
    return new TillerError('blocked_by_policy', `${message} Do not try another way.`);
  }

  warnOf(tab: Tab, page: string, entry: RequestEntry, { secrets, passwordOrigins, hasCard }: Cargo): void {
    const url = new URL(entry.url);
    const warn = (deed: string): void => void this.#tell([tab], url, deed);
    const stray = strayOf(secrets, url);
    if (stray) {
      // Any other request was refused, and so carried nothing.
      if (entry.type === 'WebSocket') warn(`A WebSocket, which cannot be held back, carried ${describe(stray)}`);
      return;
    }
    if (passwordOrigins.some((origin) => !isSameSite(origin, url))) {
      warn('A request carried a password that was entered elsewhere');
    }
    if (hasCard && !isSameSite(page, url) && !isFramesOwn(entry, url)) warn('A request carried a card number');
  }

  #tell(tabs: Tab[], url: URL, deed: string): string {
    const { id, control, guard } = this.#session;
    const place = url.protocol === 'https:' || url.protocol === 'wss:' ? siteOf(url.hostname) : url.origin;
    const site = maskPasswords(this.#session, control.typed.mask(place));
    const message = `${deed} to ${site}.`;
    for (const tab of tabs) if (!control.holdOn(tab)) tab.notices.add({ kind: 'egress', message });

    const sites = this.#told.get(deed) ?? new Set();
    if (sites.has(site) || sites.size >= MAX_SITES_LOGGED) return message;
    this.#told.set(deed, sites.add(site));
    guard.log.warn(message, { session: id });
    if (sites.size <= MAX_SITES_SHOWN) guard.onWarning.emit(`Session ${id}: ${message}`);
    return message;
  }
}

/** Whether what belongs at `home` stays on its site at this address. Leaving https for http is leaving the site. */
export function isSameSite(home: string, url: URL): boolean {
  const from = URL.parse(home.replace(/^blob:/, ''));
  if (!from || (from.protocol === 'https:' && (url.protocol === 'http:' || url.protocol === 'ws:'))) return false;
  return from.hostname === url.hostname || siteOf(from.hostname) === siteOf(url.hostname);
}

/** One value may be stored under two names, for two sites. */
function strayOf(secrets: VaultSecret[], url: URL): VaultSecret | undefined {
  const atHome = secrets.filter(({ origin }) => isSameSite(origin, url));
  return secrets.find(({ value }) => !atHome.some((home) => home.value.includes(value)));
}

function describe({ name, origin }: VaultSecret): string {
  return `${name}, a secret for ${origin},`;
}

/** A payment provider's frame sends the card that was entered in it to its own site. */
function isFramesOwn({ type, isAgents, senderOrigin }: RequestEntry, url: URL): boolean {
  return type !== 'Document' && !isAgents && senderOrigin !== undefined && isSameSite(senderOrigin, url);
}
