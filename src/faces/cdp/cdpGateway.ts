import { heldError } from '../../browser/control/control';
import type { Session } from '../../browser/session';
import { TillerError } from '../../protocol/errors';
import { randomToken } from '../../store/storedTokens';
import type { Backend } from '../backend';
import type { Face, Upgrade, UpgradeRoute } from '../http/face';
import { isSameSecret } from '../http/tokens';

/** Lets Playwright, Puppeteer and other raw CDP clients into the one session whose token they hold. */
export class CdpGateway implements Face {
  readonly upgrades: UpgradeRoute[] = [
    { path: '/cdp/:session', isPublic: true, handle: (upgrade: Upgrade) => this.#accept(upgrade) },
  ];
  readonly #backend: Backend;
  readonly #origin: string;
  readonly #tokens = new WeakMap<Session, string>();

  constructor(backend: Backend, origin: string) {
    this.#backend = backend;
    this.#origin = origin;
  }

  urlFor(sessionId: string): string | undefined {
    const session = this.#find(sessionId);
    if (!session) return undefined;
    const token = this.#tokens.get(session) ?? randomToken();
    this.#tokens.set(session, token);
    return `${this.#origin.replace('http:', 'ws:')}/cdp/${session.id}?token=${token}`;
  }

  async #accept(upgrade: Upgrade): Promise<void> {
    const { serveCdpClient } = await import('./serveCdpClient');
    const session = this.#find(upgrade.params.session);
    const token = session && this.#tokens.get(session);
    if (!session || token === undefined || !isSameSecret(upgrade.url.searchParams.get('token') ?? '', token)) {
      const remedy = 'Get a cdpUrl from browser_session or POST /v1/sessions.';
      throw new TillerError('unauthorized', `The token is wrong, or its session has closed. ${remedy}`);
    }
    const [held] = session.control.heldTabs;
    if (held) throw heldError(held);
    serveCdpClient(this.#backend, session, upgrade);
  }

  #find(sessionId: string | undefined): Session | undefined {
    return this.#backend.sessions.all.find(({ id }) => id === sessionId);
  }
}
