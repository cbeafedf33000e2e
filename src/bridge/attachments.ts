import type { Protocol } from 'devtools-protocol';
import { Refusal } from './refusal';
import { isInScope, mayShow } from './scope';
import { saveRun } from './state';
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

type Emit = (method: string, params: unknown, sessionId?: string) => void;

/** By their events a tab is seen to leave the scope, before its new page has answered anything. */
const WATCHED_DOMAINS = ['Page', 'Network'];

/** All that Tiller is attached to. Whatever leaves the scope is let go. */
export class Attachments {
  readonly #all = new Map<string, Attachment>();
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
    if (WATCHED_DOMAINS.some((domain) => method === `${domain}.disable`)) return {};
    // An answer that is made up for a page must not set its cookies.
    const sent = method === 'Fetch.fulfillRequest' || method === 'Fetch.continueResponse' ? stripped(params) : params;
    const result = await chrome.debugger.sendCommand(attachment.debuggee, method, sent);
    this.#require(sessionId);
    return carriesHeaders(method) ? stripped(result ?? {}) : result;
  }

  hear(source: chrome.debugger.DebuggerSession, method: string, params: unknown = {}): void {
    const attachment = source.sessionId ? this.#all.get(source.sessionId) : this.ofTab(source.tabId);
    if (!attachment) return;
    const destination = destinationIn(attachment, method, params);
    if (destination !== undefined && !mayShow(destination)) {
      void this.detach(attachment.id);
      return;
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
    const attached = (await chrome.debugger.getTargets()).filter((target) => target.attached && target.tabId);
    await Promise.allSettled(attached.map(({ tabId }) => chrome.debugger.detach({ tabId })));
    await saveRun({ tabsInUse: 0 });
  }

  #require(sessionId: string): Attachment {
    const attachment = this.#all.get(sessionId);
    if (attachment) return attachment;
    throw new Refusal('tab_gone', "The tab has closed, or left the bridge's scope. List the tabs with browser_page.");
  }

  #adopt(parent: Attachment, { sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent): void {
    const debuggee = { tabId: parent.debuggee.tabId, sessionId };
    this.#add({ id: sessionId, debuggee, targetId: targetInfo.targetId, parent }, targetInfo.type === 'iframe');
    if (!mayShow(targetInfo.url)) void this.detach(sessionId);
  }

  #add(attachment: Attachment, hasFrame: boolean): void {
    this.#all.set(attachment.id, attachment);
    if (!attachment.parent) void saveRun({ tabsInUse: this.tabs.length });
    const enable = (domain: string): Promise<unknown> =>
      chrome.debugger.sendCommand(attachment.debuggee, `${domain}.enable`);
    // Not awaited: a frozen page would hold the answers back.
    if (hasFrame) void Promise.allSettled(WATCHED_DOMAINS.map(enable));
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
    return frameId === targetId ? url : undefined;
  }
  if (method !== 'Network.requestWillBeSent') return undefined;
  const { frameId, type, request } = params as Protocol.Network.RequestWillBeSentEvent;
  return frameId === targetId && type === 'Document' ? request.url : undefined;
}
