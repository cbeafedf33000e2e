import type { Protocol } from 'devtools-protocol';
import { CdpConnection } from '../../cdp/cdpConnection';
import { ignoreCdpError } from '../../cdp/cdpSession';
import { TillerError } from '../../protocol/errors';
import type { Logger } from '../../protocol/host';
import type { Options } from '../../protocol/options';
import { within } from '../../protocol/within';
import { createSessionFolder } from '../../store/sessionFolder';
import type { BrowserRequest, SourcedBrowser } from '../source';
import { BrowserView } from './browserView';
import { contended, Leases, type Keepsake } from './leases';
import { SessionTabs, type Attached, type Standing } from './sessionTabs';
import { Switchboard } from './switchboard';
import type { TabHost } from './tabHost';

const LEAVING_LIMIT_MS = 3000;

/** By caller, the tabs that it had when a link dropped. They are still open in the browser. */
export type LostTabs = Map<string, Keepsake[]>;

/** The person's own browser. Each session in it sees a browser that has that session's tabs, and no other. */
export class SharedBrowser {
  readonly host: TabHost;
  readonly #options: Options;
  readonly #log: Logger;
  readonly #lost: LostTabs;
  readonly #sessions = new Map<SessionTabs, { onLoss(): void }>();
  /** The attachments that were asked for, by target, as their events come. */
  readonly #attaching = new Map<string, Protocol.Target.AttachedToTargetEvent[]>();
  readonly #ids = new Map<string, string>();

  constructor(host: TabHost, options: Options, log: Logger, lost: LostTabs) {
    this.host = host;
    this.#options = options;
    this.#log = log;
    this.#lost = lost;
    host.connection.root.on('Target.attachedToTarget', (event) => this.#greet(event));
    host.connection.onClosing.on(() => {
      for (const session of [...this.#sessions.values()]) session.onLoss();
    });
  }

  async open({ sessionId, creator, incognito = false }: BrowserRequest): Promise<SourcedBrowser> {
    const { host } = this;
    const { root } = host.connection;
    const capabilities = new Set(host.capabilities(incognito));
    // This also fails at once if the person has stopped the bridge.
    await host.listTabs();
    const context = incognito ? await root.send('Target.createBrowserContext', { disposeOnDetach: true }) : undefined;
    const groupName = `Tiller: ${creator?.name ?? 'agent'} ${sessionId}`;
    const tabs = new SessionTabs(this, groupName, context?.browserContextId, capabilities.has('storage'));
    const folder = await createSessionFolder(this.#options.dataDir, sessionId);

    const keeper = incognito ? undefined : creator?.id;
    const shared = new Leases(this, tabs, this.#options, this.#lost.get(keeper ?? '') ?? []);
    this.#lost.delete(keeper ?? '');
    const connection = new CdpConnection(new Switchboard((line) => new BrowserView(tabs, line)), this.#log);
    const onLoss = (): void => {
      if (keeper !== undefined) this.#lost.set(keeper, shared.keepsakes);
      connection.close();
    };
    this.#sessions.set(tabs, { onLoss });
    await this.#watchPopups();

    const leave = async (): Promise<void> => {
      await within(LEAVING_LIMIT_MS, tabs.close());
      connection.close();
      this.#sessions.delete(tabs);
      await Promise.all([within(LEAVING_LIMIT_MS, this.#watchPopups()), folder.remove()]);
    };
    let leaving: Promise<void> | undefined;
    const whereabouts = incognito ? `${host.whereabouts}, incognito` : host.whereabouts;
    const facts = { capabilities, product: host.product, whereabouts, filesDir: folder.path };
    return { ...facts, connection, shared, close: () => (leaving ??= leave()) };
  }

  /** In whichever session has it. */
  standingOf(targetId: string): Standing | undefined {
    return this.#sessionWith(targetId)?.standingOf(targetId);
  }

  idOf(targetId: string): string {
    const id = this.#ids.get(targetId) ?? `p${this.#ids.size + 1}`;
    this.#ids.set(targetId, id);
    return id;
  }

  /** No other session can take the tab while `keep` runs. If that throws, the tab is let go. */
  async attach(targetId: string, keep?: (attached: Attached) => Promise<void>): Promise<Attached> {
    if (this.#attaching.has(targetId)) throw contended('That tab');
    const { connection } = this.host;
    const events: Protocol.Target.AttachedToTargetEvent[] = [];
    this.#attaching.set(targetId, events);
    let kept: string | undefined;
    try {
      const { sessionId } = await connection.root.send('Target.attachToTarget', { targetId, flatten: true });
      const cdp = connection.session(sessionId);
      const info = events.find((event) => event.sessionId === sessionId)?.targetInfo;
      if (!cdp || !info) throw new TillerError('tab_gone', 'The tab closed at once. Try again.');
      const attached = { cdp, info, isWaiting: false };
      await keep?.(attached);
      kept = sessionId;
      return attached;
    } finally {
      this.#attaching.delete(targetId);
      for (const { sessionId } of events) {
        if (sessionId !== kept) this.#letGo(sessionId);
      }
    }
  }

  #sessionWith(targetId: string | undefined): SessionTabs | undefined {
    return [...this.#sessions.keys()].find((tabs) => tabs.standingOf(targetId));
  }

  /** A popup has to be held before its first request. So while there is a session, every new tab stops here briefly. */
  async #watchPopups(): Promise<void> {
    const autoAttach = this.#sessions.size > 0;
    const filter = autoAttach ? [{ type: 'page' }] : undefined;
    await this.host.connection.root
      .send('Target.setAutoAttach', { autoAttach, waitForDebuggerOnStart: autoAttach, flatten: true, filter })
      .catch(ignoreCdpError);
  }

  #greet(event: Protocol.Target.AttachedToTargetEvent): void {
    const { sessionId, targetInfo: info, waitingForDebugger: isWaiting } = event;
    const cdp = this.host.connection.session(sessionId);
    if (!cdp || info.type === 'tab') return;
    const opener = this.standingOf(info.targetId) ? undefined : this.#sessionWith(info.openerId);
    const asked = isWaiting ? undefined : this.#attaching.get(info.targetId);
    if (asked) asked.push(event);
    else if (!opener?.adoptPopup({ cdp, info, isWaiting })) this.#letGo(sessionId);
  }

  /** Nothing is awaited, since a frozen tab answers nothing. */
  #letGo(sessionId: string): void {
    const { connection } = this.host;
    void connection.session(sessionId)?.send('Runtime.runIfWaitingForDebugger').catch(ignoreCdpError);
    void connection.root.send('Target.detachFromTarget', { sessionId }).catch(ignoreCdpError);
  }
}
