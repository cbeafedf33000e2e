import type { Protocol } from 'devtools-protocol';
import * as z from 'zod';
import { Emitter, type Unsubscribe } from '../protocol/emitter';
import { toTillerError } from '../protocol/errors';
import type { CdpConnection } from './cdpConnection';
import { CdpError, ignoreCdpError, type CdpSession } from './cdpSession';
import { admitCall, isPrivilegedUrl, wouldTakeFocus, type ClientLimits, type RawParams } from './clientRules';
import { BROWSER_WIDE_STOPS, EVENTS_WHILE_SUSPENDED, TARGET_SUBSCRIPTIONS, type Suspension } from './suspension';
import type { CdpEvent, CdpReply, CdpTransport } from './transport';
import { withoutVariables } from './withoutVariables';

const callSchema = z.object({
  id: z.int(),
  method: z.string().max(200),
  params: z.record(z.string(), z.unknown()).nullish(),
  sessionId: z.string().optional(),
});
const targetEventSchema = z.object({
  targetInfo: z.object({ url: z.string(), type: z.string(), targetId: z.string() }),
});

type ClientCall = z.output<typeof callSchema>;

interface Attachment {
  readonly cdp: CdpSession;
  readonly parent: CdpSession;
  readonly targetId: string | undefined;
  /** The contexts whose download folder this session has set. Undefined is the default context. */
  readonly downloadContexts: Set<string | undefined>;
}

const ACTS_ON_TARGET = /^(Input\.\w+|Page\.(navigate\w*|reload|close)|Target\.closeTarget)$/;
const SERVER_ERROR = -32000;
const UNKNOWN_SESSION: CdpReply = { error: { code: -32001, message: 'Session with given id not found.' } };
const BAD_MESSAGE: CdpReply = {
  error: { code: -32600, message: 'A message is JSON with an integer id and a method.' },
};

/** One raw client. It has a root session of its own, and can address that and the sessions below it, and no other. */
export class HubClient {
  /** The client has a session on a target. */
  readonly onAttach = new Emitter<{ cdp: CdpSession; targetId: string }>();
  /** The client waits for a picture of a target, until the promise resolves. */
  readonly onScreenshot = new Emitter<{ targetId: string | undefined; shot: Promise<true> }>();
  readonly #connection: CdpConnection;
  readonly #client: CdpTransport;
  readonly #limits: ClientLimits;
  readonly #suspension: Suspension;
  /** The latest parameters of each of the root's `TARGET_SUBSCRIPTIONS`. */
  readonly #subscriptions = new Map<string, RawParams>();
  #isSuspended = false;
  /** By the id that the client knows: its root has none. */
  readonly #attachments = new Map<string | undefined, Attachment>();
  readonly #stopWatching: Unsubscribe;
  /** Some checks wait on the disk, and calls must still reach the browser in order. */
  #lastCall: Promise<void>;

  constructor(connection: CdpConnection, client: CdpTransport, limits: ClientLimits, suspension: Suspension) {
    this.#connection = connection;
    this.#client = client;
    this.#limits = limits;
    this.#suspension = suspension;
    this.#stopWatching = connection.root.on('Target.targetInfoChanged', ({ targetInfo }) => {
      if (isPrivilegedUrl(targetInfo.url) || limits.sites?.hides(targetInfo.url)) this.#withdraw(targetInfo.targetId);
    });
    this.#lastCall = this.#attachRoot().catch(() => client.close());
  }

  /** Starts relaying. Resolves when the client has left, and all that it held is let go. */
  async serve(): Promise<void> {
    const stopReviewing = this.#suspension.onChange(() => this.#reviewSuspension());
    await new Promise<void>((resolve) => {
      this.#client.listen((text) => {
        this.#lastCall = this.#lastCall.then(() => this.#receive(text));
      }, resolve);
    });
    await this.#lastCall;
    this.#stopWatching();
    stopReviewing();
    // The person's tab may be in one of the client's contexts.
    await this.#suspensionEnd();
    // With the root go its children, their overrides and its contexts, and whatever they had paused runs on.
    const root = this.#attachments.get(undefined);
    if (root) await detach(root.parent, root.cdp);
  }

  #suspensionEnd(): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (this.#suspension.reason()) return;
        unsubscribe();
        resolve();
      };
      const unsubscribe = this.#suspension.onChange(check);
      check();
    });
  }

  /** A suspended client keeps its root, and so its contexts, and loses all else. Afterwards it hears of each tab anew. */
  #reviewSuspension(): void {
    const isSuspended = this.#suspension.reason() !== undefined;
    const root = this.#attachments.get(undefined)?.cdp;
    if (isSuspended === this.#isSuspended || !root) return;
    this.#isSuspended = isSuspended;
    if (!isSuspended) {
      for (const [method, params] of this.#subscriptions) root.sendRaw(method, params, () => undefined);
      return;
    }
    for (const { parent, cdp } of this.#attachments.values()) {
      if (parent === root) void detach(parent, cdp);
    }
    for (const method of BROWSER_WIDE_STOPS) void root.send(method).catch(ignoreCdpError);
    for (const [method, params] of TARGET_SUBSCRIPTIONS) root.sendRaw(method, params, () => undefined);
  }

  async #attachRoot(): Promise<void> {
    const { root } = this.#connection;
    const { sessionId } = await root.send('Target.attachToBrowserTarget');
    const cdp = this.#connection.session(sessionId);
    if (!cdp) throw new CdpError('The browser has closed.');
    this.#adopt(undefined, { cdp, parent: root, targetId: undefined, downloadContexts: new Set() });
    cdp.onDetached.on(() => this.#client.close());
  }

  #adopt(knownAs: string | undefined, attachment: Attachment): void {
    const { cdp, targetId, downloadContexts } = attachment;
    if (targetId !== undefined) this.onAttach.emit({ cdp, targetId });
    this.#attachments.set(knownAs, attachment);
    cdp.onEvent.on((event) => {
      if (this.#admitEvent(cdp, event)) this.#send({ ...event, sessionId: knownAs });
    });
    cdp.onDetached.on(() => {
      this.#attachments.delete(knownAs);
      // Chromium undoes a session's download settings as it detaches, and Tiller's own with them.
      for (const contextId of downloadContexts) void this.#claimDownloads(contextId);
    });
  }

  #admitEvent(parent: CdpSession, { method, params }: CdpEvent): boolean {
    const isWithheld = this.#suspension.reason() !== undefined && !EVENTS_WHILE_SUSPENDED.has(method);
    if (!method.startsWith('Target.')) return !isWithheld;
    const { onlyTab } = this.#limits;
    const target = targetEventSchema.safeParse(params).data?.targetInfo;
    const isOtherTab = onlyTab !== undefined && target?.type === 'page' && target.targetId !== onlyTab;
    const isClosed = target !== undefined && this.#limits.sites?.hides(target.url) === true;
    const isHidden = isWithheld || isOtherTab || isClosed || isPrivilegedUrl(target?.url ?? '');
    if (method !== 'Target.attachedToTarget') return !isHidden;
    // The event's name settles its type.
    const { sessionId, targetInfo } = params as Protocol.Target.AttachedToTargetEvent;
    const cdp = this.#connection.session(sessionId);
    if (cdp && isHidden) void detach(parent, cdp);
    else if (cdp) this.#adopt(sessionId, { cdp, parent, targetId: targetInfo.targetId, downloadContexts: new Set() });
    return !isHidden;
  }

  /** Takes a tab away from the client, as when a person opens the browser's settings in it. */
  #withdraw(targetId: string): void {
    for (const [knownAs, attachment] of this.#attachments) {
      if (attachment.targetId !== targetId) continue;
      this.#attachments.delete(knownAs);
      void detach(attachment.parent, attachment.cdp);
    }
  }

  async #receive(text: string): Promise<void> {
    const call = parseCall(text);
    if (!call) {
      this.#send(BAD_MESSAGE);
      return;
    }
    const { id, method, sessionId } = call;
    const answer = ({ result, error }: CdpReply): void => this.#send({ id, result, error, sessionId });
    try {
      if (method === 'Browser.close') {
        answer({ result: {} });
        this.#client.close();
        return;
      }
      const params = await admitCall(method, call.params ?? {}, this.#limits);
      await this.#admitUse(call, params);
      const suspended = this.#suspension.reason();
      if (suspended) throw suspended;
      const attachment = this.#attachments.get(sessionId === '' ? undefined : sessionId);
      this.#limits.sites?.admit(method, params, attachment?.targetId);
      if (!attachment) answer(UNKNOWN_SESSION);
      else if (wouldTakeFocus(method, this.#limits)) answer({ result: {} });
      else this.#forward(attachment, method, params, answer);
    } catch (thrown) {
      const { code, message } = toTillerError(thrown);
      answer({ error: { code: SERVER_ERROR, message: `${code}: Tiller refused ${method}. ${message}` } });
    }
  }

  async #admitUse({ method, sessionId }: ClientCall, params: RawParams): Promise<void> {
    const targetId = params.targetId ?? this.#attachments.get(sessionId)?.targetId;
    if (ACTS_ON_TARGET.test(method) && typeof targetId === 'string') await this.#limits.beforeUse?.(targetId);
  }

  #forward(attachment: Attachment, method: string, params: RawParams, answer: (reply: CdpReply) => void): void {
    this.#limits.beforeCall?.(method, params, attachment.targetId);
    if (method === 'Browser.setDownloadBehavior') attachment.downloadContexts.add(contextIdIn(params));
    const isRoot = attachment === this.#attachments.get(undefined);
    if (isRoot && TARGET_SUBSCRIPTIONS.has(method)) this.#subscriptions.set(method, params);
    let finish = (): void => undefined;
    if (method === 'Page.captureScreenshot') {
      const shot = new Promise<true>((resolve) => (finish = () => resolve(true)));
      this.onScreenshot.emit({ targetId: attachment.targetId, shot });
    }
    attachment.cdp.sendRaw(method, params, (reply) => {
      finish();
      // Sent before the client learns of the context, so it is in force before any of its pages can download.
      if (method === 'Target.createBrowserContext' && reply.result) {
        void this.#claimDownloads(contextIdIn(reply.result));
      }
      const { sites } = this.#limits;
      answer(sites ? { ...reply, result: sites.filter(reply.result) } : reply);
    });
  }

  async #claimDownloads(browserContextId: string | undefined): Promise<void> {
    const { downloadPath } = this.#limits;
    await this.#connection.root
      .send('Browser.setDownloadBehavior', {
        behavior: 'allowAndName',
        downloadPath,
        browserContextId,
        eventsEnabled: true,
      })
      .catch(ignoreCdpError);
  }

  #send(message: object): void {
    const isForDebugger = this.#limits.onlyTab !== undefined;
    this.#client.send(JSON.stringify(message, isForDebugger ? withoutVariables : undefined));
  }
}

function parseCall(text: string): ClientCall | undefined {
  try {
    return callSchema.safeParse(JSON.parse(text)).data;
  } catch {
    // Text that is not JSON is as bad a message as any other.
    return undefined;
  }
}

function contextIdIn(fields: unknown): string | undefined {
  return z.object({ browserContextId: z.string() }).safeParse(fields).data?.browserContextId;
}

async function detach(parent: CdpSession, child: CdpSession): Promise<void> {
  // A target that waits for a debugger stays frozen unless it is told to run.
  void child.send('Runtime.runIfWaitingForDebugger').catch(ignoreCdpError);
  await parent.send('Target.detachFromTarget', { sessionId: child.id }).catch(ignoreCdpError);
}
