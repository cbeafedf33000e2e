import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError, type CdpSession } from '../cdp/cdpSession';
import { Emitter } from '../protocol/emitter';
import { TillerError } from '../protocol/errors';
import { TabSites } from './approvals/tabSites';
import { catchUp } from './catchUp';
import { ConsoleLog } from './consoleLog';
import type { Pause } from './debuggerPause';
import { Documents } from './documents';
import { Emulation } from './emulation/emulation';
import type { TargetKind } from './emulation/overrides';
import { guardExternalLinks } from './externalLinks';
import { FrameLoads } from './frameLoads';
import { LoadState } from './loadState';
import { NetworkLog } from './networkLog';
import { Notices } from './notices';
import { PagedTexts } from './pagedTexts';
import { OfferedTools } from './pageTools/offeredTools';
import type { Session } from './session';
import { prepareToLeave } from './stopStuckScript';
import { watchFaults } from './watchFaults';

export type Dialog = Pick<Protocol.Page.JavascriptDialogOpeningEvent, 'type' | 'message' | 'defaultPrompt' | 'url'>;

export interface FileChooser {
  cdp: CdpSession;
  /** The input that asked. */
  backendNodeId: number;
  multiple: boolean;
}

/** What the agent last saw of a tab. Replies tell what has changed since. */
export interface Seen {
  url: string;
  title: string;
  documentCount: number;
  lines: readonly string[];
}

/** The state of one tab. What can be done with a tab is written as functions that take a `Turn`. */
export class Tab {
  readonly id: string;
  readonly session: Session;
  /** Also the id of the main frame. */
  readonly targetId: string;
  readonly cdp: CdpSession;
  readonly opener: Tab | undefined;
  /** Its script can reach its opener's, so a dialog in one may stop both. */
  readonly reachesOpener: boolean;
  readonly load: LoadState;
  readonly frameLoads: FrameLoads;
  readonly documents: Documents;
  readonly network: NetworkLog;
  readonly emulation: Emulation;
  readonly pageTools: OfferedTools;
  readonly sites: TabSites;
  readonly console = new ConsoleLog();
  readonly notices = new Notices();
  readonly pauses = new Set<Pause>();
  readonly pagedTexts = new PagedTexts();
  /** The address, title, load state, dialog or pause changed, or the tab closed. */
  readonly onChange = new Emitter();
  readonly onFileChooser = new Emitter<FileChooser>();
  /** Resolves once the tab is observed and running. */
  readonly ready: Promise<void>;
  title = '';
  hasCrashed = false;
  /** When it became ready, if Tiller opened it blank. */
  openedAt = 0;
  dialog: Dialog | undefined;
  seen: Seen | undefined;
  readonly #lifetime = new AbortController();
  /** A frame's events are played after its parent's. */
  #caughtUp: Promise<void> = Promise.resolve();

  constructor(session: Session, id: string, target: Protocol.Target.TargetInfo, cdp: CdpSession, isRunning = false) {
    const { targetId } = target;
    this.session = session;
    this.id = id;
    this.targetId = targetId;
    this.cdp = cdp;
    this.opener = session.tabs.find((other) => other.targetId === target.openerId);
    this.reachesOpener = target.canAccessOpener;
    this.load = new LoadState(cdp, targetId, () => this.onChange.emit());
    this.frameLoads = new FrameLoads(targetId);
    this.documents = new Documents(cdp, targetId, session.pageScript, session.refCounter);
    this.network = new NetworkLog(cdp, (url) => session.proxy.failureFor(url));
    this.emulation = new Emulation(session, this.opener?.emulation.settings, () => this.onChange.emit());
    this.pageTools = new OfferedTools(targetId);
    this.sites = new TabSites(this);
    this.#watchTab();
    const started = this.#start(cdp, 'tab', [...this.#setUpTab(), ...this.#setUpFrame(cdp)]);
    if (isRunning) this.#catchUp(cdp);
    this.ready = started.then(() => this.#caughtUp);
  }

  /** Aborts, with the error that calls should get, when the tab closes or crashes. */
  get signal(): AbortSignal {
    return this.#lifetime.signal;
  }

  get url(): string {
    return this.load.url;
  }

  describeEnd(): string {
    return `Tab ${this.id} has closed${this.session.browser.shared ? ", or is the person's again" : ''}.`;
  }

  setTitle(title: string): void {
    if (title === this.title) return;
    this.title = title;
    this.onChange.emit();
  }

  async close(): Promise<void> {
    const cause = this.session.lostTabs.describe(this.id) ?? `Tab ${this.id} was closed.`;
    this.end(new TillerError('tab_gone', `${cause} List the tabs with browser_page.`));
    if (!this.session.browser.shared?.isBorrowed(this.targetId)) await prepareToLeave(this);
    await this.#closeTarget();
  }

  /** Fails the calls in flight. Only the first reason counts. */
  end(reason: TillerError): void {
    if (this.signal.aborted) return;
    this.#lifetime.abort(reason);
    this.onChange.emit();
  }

  #closeTarget(): Promise<unknown> {
    return this.session.root.send('Target.closeTarget', { targetId: this.targetId }).catch(ignoreCdpError);
  }

  #watchTab(): void {
    const setDialog = (dialog: Dialog | undefined): void => {
      this.dialog = dialog;
      this.onChange.emit();
    };
    this.cdp.on('Page.javascriptDialogOpening', setDialog);
    this.cdp.on('Page.javascriptDialogClosed', () => setDialog(undefined));
    this.session.usedOrigins.watch(this.cdp);
    this.cdp.on('Inspector.targetCrashed', () => {
      this.hasCrashed = true;
      this.session.lostTabs.addCrashed(this);
      this.end(new TillerError('tab_gone', `Tab ${this.id} crashed. Navigate again to get a new tab.`));
      void this.#closeTarget();
    });
    this.cdp.onDetached.on(() => {
      this.end(new TillerError('tab_gone', `${this.describeEnd()} List the tabs with browser_page.`));
    });
    watchFaults(this);
    this.session.egress.watch(this);
  }

  #setUpTab(): Promise<unknown>[] {
    return [
      // A tab in the background would otherwise get no frames, and throttled timers.
      this.cdp.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      // Its counters tell whether a page has stood still.
      this.cdp.send('Performance.enable', {}),
    ];
  }

  #setUpFrame(cdp: CdpSession): Promise<unknown>[] {
    cdp.on('Page.fileChooserOpened', ({ backendNodeId, mode }) => {
      this.notices.add({ kind: 'fileChooser' });
      if (backendNodeId) this.onFileChooser.emit({ cdp, backendNodeId, multiple: mode === 'selectMultiple' });
    });
    this.frameLoads.watch(cdp);
    this.sites.watch(cdp);
    return [
      cdp.send('Page.enable', {}),
      cdp.send('Page.setLifecycleEventsEnabled', { enabled: true }),
      this.#watchChildren(cdp),
      ...guardExternalLinks(cdp, (url) => {
        if (!this.session.control.holdOn(this)) this.notices.add({ kind: 'externalLink', url });
      }),
      ...(this.session.options.pageTools ? [this.pageTools.watch(cdp)] : []),
      // A person at a headed window needs the system's own chooser.
      cdp.send('Page.setInterceptFileChooserDialog', { enabled: !this.session.hasWindow }),
    ];
  }

  #watchChildren(cdp: CdpSession): Promise<unknown> {
    cdp.on('Target.attachedToTarget', (event) => this.#adoptChild(event));
    const filter = [{ type: 'iframe' }, { type: 'worker' }, { type: 'service_worker' }];
    return cdp.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter });
  }

  #adoptChild({ sessionId, targetInfo, waitingForDebugger }: Protocol.Target.AttachedToTargetEvent): void {
    const cdp = this.session.browser.connection.session(sessionId);
    if (!cdp) return;
    const isFrame = targetInfo.type === 'iframe';
    if (isFrame) this.documents.addRemoteFrame(targetInfo.targetId, cdp);
    const kind = isFrame ? 'frame' : 'worker';
    void this.#start(cdp, kind, isFrame ? this.#setUpFrame(cdp) : [this.#watchChildren(cdp)]);
    if (isFrame && !waitingForDebugger) this.#catchUp(cdp);
  }

  /** Only in a shared browser can a page be older than its attachment. */
  #catchUp(cdp: CdpSession): void {
    if (this.session.browser.shared) this.#caughtUp = this.#caughtUp.then(() => catchUp(cdp).catch(ignoreCdpError));
  }

  /** A paused target answers some calls only once it runs, so all are sent before any is awaited. */
  async #start(cdp: CdpSession, kind: TargetKind, setUp: Promise<unknown>[]): Promise<void> {
    const calls = [
      ...setUp,
      this.network.watch(cdp),
      this.console.watch(cdp),
      this.emulation.adopt(cdp, kind),
      cdp.send('Runtime.runIfWaitingForDebugger'),
    ];
    await Promise.all(calls.map((call) => call.catch(ignoreCdpError)));
  }
}
