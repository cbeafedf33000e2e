import { heldError } from '../../browser/control/control';
import type { Session } from '../../browser/session';
import type { Tab } from '../../browser/tab';
import { TillerError } from '../../protocol/errors';
import { randomToken } from '../../store/storedTokens';
import type { Backend } from '../backend';
import type { Exchange, Face, Route, Upgrade, UpgradeRoute } from '../http/face';
import { sendJson } from '../http/json';
import { isSameSecret } from '../http/tokens';

const REMEDY = 'Get a cdpUrl from browser_session or POST /v1/sessions.';

/** Lets Playwright, Puppeteer and other raw CDP clients into the one session whose token they hold. */
export class CdpGateway implements Face {
  readonly upgrades: UpgradeRoute[] = [
    { path: '/cdp/:session', isPublic: true, handle: (upgrade: Upgrade) => this.#accept(upgrade) },
  ];
  readonly routes: Route[] = [
    { method: 'GET', path: '/json/version', isPublic: true, handle: (exchange: Exchange) => this.#greet(exchange) },
  ];
  readonly #backend: Backend;
  readonly #origin: string;
  /** A tab's token is for the person's own debugger. */
  readonly #tokens = new WeakMap<Session | Tab, string>();

  constructor(backend: Backend, origin: string) {
    this.#backend = backend;
    this.#origin = origin;
    backend.killSwitch.onStop.on(() => {
      for (const session of backend.sessions.all) this.#tokens.delete(session);
    });
  }

  urlFor(sessionId: string, debugged?: Tab): string | undefined {
    const session = this.#find(sessionId);
    if (!session) return undefined;
    const token = this.#tokens.get(debugged ?? session) ?? randomToken();
    this.#tokens.set(debugged ?? session, token);
    return `${this.#address}/${session.id}?token=${token}`;
  }

  get #address(): string {
    return `${this.#origin.replace('http:', 'ws:')}/cdp`;
  }

  /** VS Code's debugger insists on this answer, and can send no token for it. The answer leads nowhere. */
  #greet({ response }: Exchange): void {
    const isExpected = this.#backend.sessions.all.some(({ tabs }) => tabs.some((tab) => this.#tokens.has(tab)));
    if (!isExpected) throw new TillerError('unauthorized', `Connect to a session's cdpUrl instead. ${REMEDY}`);
    sendJson(response, 200, { webSocketDebuggerUrl: this.#address });
  }

  async #accept(upgrade: Upgrade): Promise<void> {
    const { serveCdpClient } = await import('./serveCdpClient');
    const session = this.#find(upgrade.params.session);
    const isOpened = (scope: Session | Tab): boolean => {
      const token = this.#tokens.get(scope);
      return token !== undefined && isSameSecret(upgrade.url.searchParams.get('token') ?? '', token);
    };
    const debugged = session?.tabs.find(isOpened);
    if (!debugged) this.#backend.killSwitch.admit();
    if (!session || !(debugged ?? isOpened(session))) {
      throw new TillerError(
        'unauthorized',
        `The token is wrong, a stop has revoked it, or its session has closed. ${REMEDY}`,
      );
    }
    this.#backend.access.refresh();
    if (!debugged) this.#backend.access.require(session.creator, 'cdp');
    const [held] = session.control.heldTabs;
    if (held && !debugged) throw heldError(held);
    serveCdpClient(this.#backend, session, upgrade, debugged);
  }

  #find(sessionId: string | undefined): Session | undefined {
    return this.#backend.sessions.all.find(({ id }) => id === sessionId);
  }
}
