import type { Protocol } from 'devtools-protocol';
import { Refusal } from './refusal';
import { isInScope, mayShow, requireShowable } from './scope';
import { saveRun, state } from './state';
import { admitTabCall, type Params } from './tabMethods';
import { revive, type KnownTab } from './tabs';
import { carriesHeaders, withoutCredentials } from './withoutCredentials';

/** A debugger's hold on a tab, or on a frame or worker in it. */
interface Attachment {
  /** As Tiller knows it. */
  id: string;
  debuggee: chrome.debugger.DebuggerSession & { tabId: number };
  /** Also the id of its frame. */
  targetId: string;
  parent: Attachment | undefined;
}

type History = Protocol.Page.GetNavigationHistoryResponse;
type Emit = (method: string, params: unknown, sessionId?: string) => void;

/** Always on, so that a tab is seen to leave the scope before its new page is asked for. */
const DOCUMENTS = { resourceType: 'Document' };

/** All that Tiller is attached to. Whatever leaves the scope is let go. */
export class Attachments {
  readonly #all = new Map<string, Attachment>();
  /** The paused requests for pages that are out of scope. */
  readonly #exits = new Set<unknown>();
  readonly #emit: Emit;

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  get tabs(): Attachment[] {
    return [...this.#all.values()].filter(({ parent }) => !parent);
  }

  ofTab(tabId: number | undefined): Attachment | undefined {
    return this.tabs.find(({ debuggee }) => debuggee.tabId === tabId);
  }

  async attach(tab: KnownTab, openerId?: string): Promise<string> {
    const { tabId, targetId, title, url } = tab;
    await revive(tab);
    await chrome.debugger.attach({ tabId }, '1.3');
    const id = crypto.randomUUID();
    this.#add({ id, debuggee: { tabId }, targetId, parent: undefined }, true);
    const targetInfo = { targetId, type: 'page', title, url, attached: true, canAccessOpener: false, openerId };
    this.#emit('Target.attachedToTarget', { sessionId: id, targetInfo, waitingForDebugger: false });
    return id;
  }

  async call(sessionId: string, method: string, params: Params): Promise<unknown> {
    const attachment = this.#require(sessionId);
    admitTabCall(method, params);
    if (method === 'Page.disable') return {};
    // Tiller's own rules may refuse a page first. If they do not, it loads with no agent attached.
    if (this.#exits.delete(params.requestId) && method !== 'Fetch.failRequest') {
      await this.detach(sessionId);
      return {};
    }
    if (method === 'Page.navigateToHistoryEntry') {
      const { entries } = await this.#history(attachment);
      requireShowable(entries.find(({ id }) => id === params.entryId)?.url ?? '');
    }
    const result =
      method === 'Page.getNavigationHistory'
        ? withinScope(await this.#history(attachment))
        : await chrome.debugger.sendCommand(attachment.debuggee, ...asSent(method, params));
    this.#require(sessionId);
    return carriesHeaders(method) ? stripped(result ?? {}) : result;
  }

  hear(source: chrome.debugger.DebuggerSession, method: string, params: unknown = {}): void {
    const attachment = source.sessionId ? this.#all.get(source.sessionId) : this.ofTab(source.tabId);
    if (!attachment) return;
    const destination = destinationIn(attachment, method, params);
    if (destination !== undefined && !mayShow(destination)) {
      if (method !== 'Fetch.requestPaused') {
        void this.detach(attachment.id);
        return;
      }
      this.#exits.add((params as Protocol.Fetch.RequestPausedEvent).requestId);
    }
    this.#emit(method, carriesHeaders(method) ? stripped(params) : params, attachment.id);
    // An event's name settles the type of its parameters.
    if (method === 'Target.attachedToTarget') this.#adopt(attachment, params as Protocol.Target.AttachedToTargetEvent);
    if (method === 'Target.detachedFromTarget') this.#drop((params as { sessionId: string }).sessionId);
  }

  async detach(sessionId: string): Promise<void> {
    const attachment = this.#all.get(sessionId);
    if (!attachment) return;
    this.forget(attachment);
    const { debuggee, parent } = attachment;
    if (!parent) {
      await Promise.allSettled([chrome.debugger.detach(debuggee)]);
      return;
    }
    await Promise.allSettled([
      chrome.debugger.sendCommand(debuggee, 'Runtime.runIfWaitingForDebugger'),
      chrome.debugger.sendCommand(parent.debuggee, 'Target.detachFromTarget', { sessionId }),
    ]);
  }

  /** Tells Tiller that it has lost this one. */
  forget({ id, targetId, parent }: Attachment): void {
    this.#drop(id);
    this.#emit('Target.detachedFromTarget', { sessionId: id, targetId }, parent?.id);
  }

  /** After a change of scope or of address. */
  async review(): Promise<void> {
    const targets = await chrome.debugger.getTargets();
    const isOut = ({ debuggee, targetId, parent }: Attachment): boolean => {
      const url = targets.find(({ id }) => id === targetId)?.url ?? '';
      return parent ? !mayShow(url) : !isInScope(debuggee.tabId, url);
    };
    await Promise.all([...this.#all.values()].filter(isOut).map(({ id }) => this.detach(id)));
  }

  /** Those of an earlier worker too, which outlive it. */
  async detachAll(): Promise<void> {
    this.#all.clear();
    this.#exits.clear();
    const attached = (await chrome.debugger.getTargets()).filter((target) => target.attached && target.tabId);
    await Promise.allSettled(attached.map(({ tabId }) => chrome.debugger.detach({ tabId })));
    await saveRun({ tabsInUse: 0 });
  }

  async #history({ debuggee }: Attachment): Promise<History> {
    return (await chrome.debugger.sendCommand(debuggee, 'Page.getNavigationHistory')) as History;
  }

  #require(sessionId: string): Attachment {
    const attachment = this.#all.get(sessionId);
    if (attachment) return attachment;
    throw new Refusal('tab_gone', "The tab has closed, or left the bridge's scope. List the tabs with browser_page.");
  }

  #adopt(parent: Attachment, { sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent): void {
    const debuggee = { tabId: parent.debuggee.tabId, sessionId };
    this.#add({ id: sessionId, debuggee, targetId: targetInfo.targetId, parent }, targetInfo.type === 'iframe');
    // A service worker also serves tabs that are out of scope.
    const isShared = targetInfo.type === 'service_worker' && state.scope !== 'browser';
    if (isShared || !mayShow(targetInfo.url)) void this.detach(sessionId);
  }

  #add(attachment: Attachment, hasFrame: boolean): void {
    this.#all.set(attachment.id, attachment);
    if (!attachment.parent) void saveRun({ tabsInUse: this.tabs.length });
    if (!hasFrame) return;
    // Not awaited: a frozen page would hold the answers back.
    void Promise.allSettled([
      chrome.debugger.sendCommand(attachment.debuggee, 'Page.enable'),
      chrome.debugger.sendCommand(attachment.debuggee, ...asSent('Fetch.disable', {})),
    ]);
  }

  #drop(id: string): void {
    const wasTab = this.tabs.some((tab) => tab.id === id);
    this.#all.delete(id);
    for (const child of this.#all.values()) {
      if (child.parent?.id === id) this.#drop(child.id);
    }
    if (wasTab) void saveRun({ tabsInUse: this.tabs.length });
  }
}

function asSent(method: string, params: Params): [string, Params] {
  if (method === 'Fetch.disable') return ['Fetch.enable', { patterns: [DOCUMENTS] }];
  if (method === 'Fetch.enable') return [method, { ...params, patterns: [params.patterns ?? {}, DOCUMENTS].flat() }];
  // An answer that is made up for a page must not set its cookies.
  return [method, /^Fetch\.(fulfillRequest|continueResponse)$/.test(method) ? stripped(params) : params];
}

function withinScope({ currentIndex, entries }: History): History {
  const blank = { url: '', userTypedURL: '', title: '' };
  return { currentIndex, entries: entries.map((entry) => (mayShow(entry.url) ? entry : { ...entry, ...blank })) };
}

function stripped(message: unknown): Params {
  return JSON.parse(JSON.stringify(message, withoutCredentials)) as Params;
}

/** Where the attachment's own frame is going, if the event tells. */
function destinationIn({ targetId }: Attachment, method: string, params: unknown): string | undefined {
  if (method === 'Page.frameNavigated') {
    const { frame } = params as Protocol.Page.FrameNavigatedEvent;
    return frame.id === targetId ? frame.url : undefined;
  }
  if (method === 'Page.frameStartedNavigating' || method === 'Page.navigatedWithinDocument') {
    const { frameId, url } = params as Protocol.Page.NavigatedWithinDocumentEvent;
    const willPause = method === 'Page.frameStartedNavigating' && /^https?:/.test(url);
    return frameId === targetId && !willPause ? url : undefined;
  }
  if (method !== 'Fetch.requestPaused') return undefined;
  const { frameId, resourceType: type, request } = params as Protocol.Fetch.RequestPausedEvent;
  return frameId === targetId && type === 'Document' ? request.url : undefined;
}
