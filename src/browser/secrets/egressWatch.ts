import { findCardNumbers } from '../../policy/cardNumbers';
import type { TillerError } from '../../protocol/errors';
import type { HeaderMap, RequestEntry } from '../inspect/requestEntry';
import type { PausedRequest } from '../requestChecks';
import type { Session } from '../session';
import type { Tab } from '../tab';
import type { EgressFindings } from './egressFindings';
import { EnteredPasswords } from './enteredPasswords';

const NETWORK_URL = /^(https?|wss?):/;

/** Looks for secrets, passwords and card numbers in what one session sends to other origins. */
export class EgressWatch {
  readonly passwords = new EnteredPasswords();
  readonly #session: Session;
  #intercepting: Promise<unknown> | undefined;
  #loading: Promise<EgressFindings> | undefined;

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
    const review = (entry: RequestEntry, read: () => Promise<string> | string): void => {
      this.#review(tab, entry, read).catch(() => this.#session.guard.log.warn('A request could not be reviewed'));
    };
    const wholeRequest = async (entry: RequestEntry): Promise<string> => {
      const body = entry.hasBody ? await network.bodies.sent(entry) : undefined;
      return textOf(entry.url, entry.requestHeaders, body);
    };
    network.onStart.on((entry) => review(entry, () => wholeRequest(entry)));
    network.onMessageSent.on(({ entry, payload }) => review(entry, payload));
  }

  /** Loaded late, since it brings the list of public suffixes. */
  #findings(): Promise<EgressFindings> {
    return (this.#loading ??= import('./egressFindings').then((loaded) => new loaded.EgressFindings(this.#session)));
  }

  async #refusalOf({ request, frameId }: PausedRequest): Promise<TillerError | undefined> {
    const { secrets } = this.#session;
    const url = networkUrl(request.url);
    if (!url || secrets.all.every(({ origin }) => origin === url.origin)) return undefined;
    const body = Buffer.concat((request.postDataEntries ?? []).map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));
    // A fragment is not sent, but the page that arrives can read it.
    const found = secrets.foundIn(textOf(request.url + (request.urlFragment ?? ''), request.headers, body));
    return found.length > 0 ? (await this.#findings()).refusalOf(url, found, frameId) : undefined;
  }

  async #review(tab: Tab, entry: RequestEntry, read: () => Promise<string> | string): Promise<void> {
    const { secrets } = this.#session;
    const url = networkUrl(entry.url);
    if (!url) return;
    const page = tab.url === 'about:blank' ? (tab.opener ?? tab).url : tab.url;
    const leavesPage = !page.startsWith(`${url.origin}/`);
    if (!leavesPage && this.passwords.areAllFrom(url.origin)) return;

    const text = await read();
    const isSocket = entry.type === 'WebSocket';
    const passwordOrigins = this.passwords.originsOfThoseIn(text);
    const hasCard = leavesPage && findCardNumbers(text).length > 0;
    if (!hasCard && passwordOrigins.length === 0 && (!isSocket || secrets.isEmpty)) return;
    (await this.#findings()).warnOf(tab, page, entry, { secrets: secrets.foundIn(text), passwordOrigins, hasCard });
  }
}

function networkUrl(text: string): URL | null {
  return NETWORK_URL.test(text) ? URL.parse(text) : null;
}

function textOf(url: string, headers: HeaderMap, body: Buffer | string | undefined): string {
  return [url, ...Object.entries(headers).flat(), body?.toString() ?? ''].join('\n');
}
