import type { Protocol } from 'devtools-protocol';
import type { Access } from '../access/access';
import { ignoreCdpError, type CdpSession } from '../cdp/cdpSession';
import type { EgressProxy } from '../egress/egressProxy';
import { redactorFor, type Redactor } from '../policy/redaction/redactor';
import type { Caller } from '../protocol/caller';
import { Emitter, type Unsubscribe } from '../protocol/emitter';
import { TillerError } from '../protocol/errors';
import type { Options } from '../protocol/options';
import { UsedSecrets } from '../secrets/usedSecrets';
import type { SourcedBrowser } from '../sources/source';
import type { SourceName } from '../store/policyFile';
import { Control } from './control/control';
import { Downloads } from './downloads';
import { Grants } from './emulation/grants';
import { LostTabs } from './lostTabs';
import { preloadPageScript } from './pageDocument';
import { tabChosenByPerson } from './personsTabs';
import { RefCounter } from './refs';
import { RequestChecks } from './requestChecks';
import { SessionRules } from './rules/sessionRules';
import { EgressWatch } from './secrets/egressWatch';
import type { SecretGuard } from './secrets/secretGuard';
import { UsedOrigins } from './storage/usedOrigins';
import { Tab } from './tab';

export interface SessionParts {
  id: string;
  creator: Caller;
  isThrowaway: boolean;
  source: SourceName;
  profile: string | undefined;
  browser: SourcedBrowser;
  proxy: EgressProxy;
  access: Access;
  options: Options;
  assetsDir: string;
  pageScript: string;
  guard: SecretGuard;
  roots: () => readonly string[];
}

export type CloseCause = 'asked' | 'person' | 'idle' | 'browserExited';

const CLOSE_REASONS: Record<CloseCause, string> = {
  asked: 'was closed',
  person: 'was closed by the person watching',
  idle: 'was closed because it was idle (idleTimeoutMs)',
  browserExited: 'ended because its browser exited',
};

/** One browser in use: its process, its egress proxy and its tabs. */
export class Session {
  readonly id: string;
  /** A browser that is kept ready gets its creator when it is taken. */
  creator: Caller;
  /** It serves one piece of work, and closes with it. */
  readonly isThrowaway: boolean;
  readonly source: SourceName;
  readonly profile: string | undefined;
  readonly browser: SourcedBrowser;
  readonly proxy: EgressProxy;
  readonly options: Options;
  readonly assetsDir: string;
  readonly pageScript: string;
  /** The workspace's folders, where a page's sources are looked for. */
  readonly roots: () => readonly string[];
  readonly createdAt = new Date();
  readonly refCounter = new RefCounter();
  readonly downloads = new Downloads();
  readonly usedOrigins = new UsedOrigins();
  readonly grants = new Grants();
  readonly requests: RequestChecks = new RequestChecks(this);
  readonly rules: SessionRules;
  /** The vault's secrets that have been entered, in this session or in an earlier one of its profile. */
  readonly secrets = new UsedSecrets();
  readonly guard: SecretGuard;
  readonly egress: EgressWatch;
  readonly control: Control;
  readonly lostTabs = new LostTabs();
  /** A tab opened, changed or closed. */
  readonly onChange = new Emitter();
  readonly onClosing = new Emitter<CloseCause>();
  /** How many raw CDP clients are connected. */
  cdpClients = 0;
  readonly #tabs = new Map<string, Tab>();
  readonly #undrawnTabs = new Set<Tab>();
  readonly #defaultTabs = new Map<string, Tab>();
  #firstTab: Promise<Tab> | undefined;
  #personsChoice: Promise<Tab | undefined> | undefined;
  #lastTabNumber = 0;
  #tabsOpening = 0;
  #holds = 0;
  #idleTimer: NodeJS.Timeout | undefined;
  #closing: Promise<void> | undefined;

  constructor(parts: SessionParts) {
    this.id = parts.id;
    this.creator = parts.creator;
    this.isThrowaway = parts.isThrowaway;
    this.source = parts.source;
    this.profile = parts.profile;
    this.browser = parts.browser;
    this.proxy = parts.proxy;
    this.options = parts.options;
    this.assetsDir = parts.assetsDir;
    this.pageScript = parts.pageScript;
    this.guard = parts.guard;
    this.egress = new EgressWatch(this);
    this.control = new Control(this);
    this.roots = parts.roots;
    this.rules = new SessionRules(this, parts.access);
    this.proxy.admit = (endpoint) => this.rules.admitConnection(endpoint);
  }

  get root(): CdpSession {
    return this.browser.connection.root;
  }

  get redactor(): Redactor {
    return redactorFor(this.options);
  }

  /** For a text that is about to be cut, searched or saved. Known values go first, since a mask could part one. */
  mask(text: string): string {
    return this.redactor.text(this.control.typed.mask(text));
  }

  get tabs(): Tab[] {
    return [...this.#tabs.values()];
  }

  get isClosed(): boolean {
    return this.#closing !== undefined;
  }

  /** It may hold the person's own logins, so sensitive sites are closed in it and consequential steps wait for a card. */
  get isSignedIn(): boolean {
    return this.browser.capabilities.has('logins');
  }

  get hasWindow(): boolean {
    return this.browser.capabilities.has('window');
  }

  /** A tab in a real window takes the window's size instead. */
  get viewport(): { width: number; height: number } | undefined {
    const [width = 0, height = 0] = this.options.viewport.split('x').map(Number);
    return this.hasWindow ? undefined : { width, height };
  }

  async start(): Promise<void> {
    const { root } = this;
    // Before its tabs detach, or they would seem to have closed themselves.
    this.browser.connection.onClosing.on(() => void this.close('browserExited'));
    root.on('Target.attachedToTarget', (event) => this.#adoptTab(event));
    root.on('Target.targetInfoChanged', ({ targetInfo }) =>
      this.#tabs.get(targetInfo.targetId)?.setTitle(targetInfo.title),
    );
    this.downloads.onStart.on((download) => {
      const tab = this.tabWithFrame(download.frameId);
      // A link with a target opens a tab only to hold the download, and that tab closes at once.
      (tab?.opener ?? tab)?.notices.add({ kind: 'download', download });
    });
    const filter = [{ type: 'page' }];
    await Promise.all([
      root.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter }),
      root.send('Target.setDiscoverTargets', { discover: true, filter }),
      this.downloads.watch(root, this.browser),
    ]);
    await this.rules.start();
    await this.browser.shared?.recover();
    await Promise.all(this.tabs.map(({ ready }) => ready));
    this.#restartIdleTimer();
  }

  async openTab(): Promise<Tab> {
    // Opened blank, so that it is observed before any page runs.
    const blank = { url: 'about:blank', background: this.hasWindow };
    const tab = await this.receiveTab(async () => (await this.root.send('Target.createTarget', blank)).targetId);
    await tab.ready;
    tab.openedAt = Date.now();
    // Not waited for, so that it is compiled while the first page is on its way.
    void preloadPageScript(tab.cdp, this.pageScript).catch(ignoreCdpError);
    return tab;
  }

  /** Gives the tab that the work brings in, and whose target it names. That tab is not taken for a popup. */
  async receiveTab(bringIn: () => Promise<string>): Promise<Tab> {
    this.#tabsOpening++;
    const tab = this.#tabs.get(await bringIn().finally(() => this.#tabsOpening--));
    if (tab) return tab;
    throw new TillerError('tab_gone', 'The new tab closed at once. Try again.');
  }

  /**
   * A tab that has no window and is in no list. It lays pages out and runs their scripts, but it never gets a frame,
   * so it loads a page for a third of the processor time.
   */
  async openUndrawnTab(): Promise<Tab> {
    const { root } = this;
    // Chromium makes one only while an ordinary tab is open.
    if (this.#tabs.size === 0) await this.openTab();
    const { targetId } = await root.send('Target.createTarget', { url: 'about:blank', hidden: true, background: true });
    const [cdp, { targetInfo }] = await Promise.all([
      this.browser.connection.attach(targetId),
      root.send('Target.getTargetInfo', { targetId }),
    ]);
    if (!cdp) throw new TillerError('tab_gone', 'The new tab closed at once. Try again.');
    const tab = new Tab(this, `t${++this.#lastTabNumber}`, targetInfo, cdp);
    this.#undrawnTabs.add(tab);
    tab.onChange.on(() => {
      if (tab.signal.aborted) this.#undrawnTabs.delete(tab);
      this.onChange.emit();
    });
    await tab.ready;
    return tab;
  }

  /** Undrawn tabs count too. */
  tabWithFrame(frameId: string): Tab | undefined {
    return [...this.tabs, ...this.#undrawnTabs].find(({ documents }) => documents.hasFrame(frameId));
  }

  tab(id: string): Tab {
    const tab = this.tabs.find((candidate) => candidate.id === id);
    if (tab) return tab;
    const open = this.tabs.map((candidate) => candidate.id).join(', ') || 'none';
    const wasOpen = /^t[1-9]\d*$/.test(id) && Number(id.slice(1)) <= this.#lastTabNumber;
    const cause = this.lostTabs.describe(id) ?? `There is no tab ${JSON.stringify(id)}.`;
    throw new TillerError(wasOpen ? 'tab_gone' : 'not_found', `${cause} Open tabs: ${open}.`);
  }

  selectedTab(caller: Caller): Tab | undefined {
    return this.#defaultTabs.get(caller.id);
  }

  selectTab(caller: Caller, tab: Tab): void {
    this.#defaultTabs.set(caller.id, tab);
    this.onChange.emit();
  }

  /** The caller's own choice, else the creator's, else the oldest tab. */
  currentTab(caller: Caller): Tab | undefined {
    return this.selectedTab(caller) ?? this.selectedTab(this.creator) ?? this.tabs[0];
  }

  /** The one that the person has chosen in their own browser, else the current tab, or else a new one. */
  async defaultTab(caller: Caller): Promise<Tab> {
    this.#personsChoice ??= tabChosenByPerson(this, caller).finally(() => (this.#personsChoice = undefined));
    const known = (await this.#personsChoice) ?? this.currentTab(caller);
    const tab = known ?? (await (this.#firstTab ??= this.openTab().finally(() => (this.#firstTab = undefined))));
    if (tab !== this.selectedTab(caller)) this.selectTab(caller, tab);
    return tab;
  }

  /** Keeps the session from closing as idle until the hold is released. */
  hold(): Unsubscribe {
    let isHeld = true;
    this.#holds++;
    this.#restartIdleTimer();
    return () => {
      if (isHeld) this.#holds--;
      isHeld = false;
      this.#restartIdleTimer();
    };
  }

  close(cause: CloseCause = 'asked'): Promise<void> {
    if (this.#closing) return this.#closing;
    // Deferred, so that `#closing` is set before anything that closing sets off can call this again.
    this.#closing = Promise.resolve().then(() => this.browser.close().finally(() => this.proxy.close()));
    clearTimeout(this.#idleTimer);
    const reason = new TillerError('session_gone', `${this.describeEnd(cause)} The next call starts a new one.`);
    for (const tab of [...this.tabs, ...this.#undrawnTabs]) tab.end(reason);
    this.onClosing.emit(cause);
    return this.#closing;
  }

  describeEnd(cause: CloseCause): string {
    const hasLostLink = cause === 'browserExited' && this.source !== 'launched';
    return `Session ${this.id} ${hasLostLink ? 'lost its link to the browser' : CLOSE_REASONS[cause]}.`;
  }

  #adoptTab({ sessionId, targetInfo, waitingForDebugger }: Protocol.Target.AttachedToTargetEvent): void {
    const cdp = this.browser.connection.session(sessionId);
    // The gateway's clients attach to the browser through this root too.
    if (!cdp || targetInfo.type !== 'page' || this.#tabs.has(targetInfo.targetId)) return;
    const id = `t${++this.#lastTabNumber}`;
    const tab = new Tab(this, id, targetInfo, cdp, !waitingForDebugger);
    this.#tabs.set(tab.targetId, tab);
    const isOpenedByTiller = this.#tabsOpening > 0;
    this.control.adopt(tab, isOpenedByTiller);
    this.rules.tabs.adopt(tab, isOpenedByTiller);
    // A tab opened by a modified click, or by another client, names no opener.
    const possibleOpeners = isOpenedByTiller ? [] : this.#defaultTabs.values();
    const witnesses = tab.opener ? [tab.opener] : possibleOpeners;
    for (const witness of new Set(witnesses)) witness.notices.add({ kind: 'tab', tab });
    tab.onChange.on(() => {
      if (tab.signal.aborted) this.#forget(tab);
      this.control.review(tab);
      this.onChange.emit();
    });
    this.onChange.emit();
  }

  #forget(tab: Tab): void {
    this.#tabs.delete(tab.targetId);
    for (const [callerId, selected] of this.#defaultTabs) {
      if (selected !== tab) continue;
      this.lostTabs.noteLoss(callerId, tab);
      // A person whose popup closes is back in the tab that opened it.
      if (tab.opener && !tab.opener.signal.aborted) this.#defaultTabs.set(callerId, tab.opener);
      else this.#defaultTabs.delete(callerId);
    }
  }

  #restartIdleTimer(): void {
    clearTimeout(this.#idleTimer);
    const { idleTimeoutMs } = this.options;
    if (this.#holds > 0 || idleTimeoutMs === 0 || this.#closing) return;
    this.#idleTimer = setTimeout(() => void this.close('idle'), idleTimeoutMs).unref();
  }
}
