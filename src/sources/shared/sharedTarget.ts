import type { Protocol } from 'devtools-protocol';
import type { CdpConnection } from '../../cdp/cdpConnection';
import { ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';
import { Emitter } from '../../protocol/emitter';
import type { FetchChain } from './fetchChain';
import type { TargetView } from './targetView';

/** What the targets of one session have in common. */
export interface Surroundings {
  readonly connection: CdpConnection;
  readonly fetch: FetchChain;
  readonly mayTouchStorage: boolean;
}

const CHILDREN = ['iframe', 'worker', 'service_worker'].map((type) => ({ type }));
/** Playwright insists on one. A session has only one context. */
export const CONTEXT_ID = 'shared';

/** One real session on a tab, a frame or a worker. An extension gets no second one, so all views share it. */
export class SharedTarget {
  readonly cdp: CdpSession;
  readonly surroundings: Surroundings;
  readonly views = new Set<TargetView>();
  readonly children = new Set<SharedTarget>();
  /** Chromium lists them only for the first to enable the Runtime domain. */
  readonly contexts = new Map<number, Protocol.Runtime.ExecutionContextCreatedEvent>();
  /** Those whose `enable` has been called. */
  readonly switchedDomains = new Set<string>();
  /** Its requests are held, and its children are known. */
  readonly ready: Promise<unknown>;
  /** A view has sent it input or script. */
  readonly onUse = new Emitter();
  readonly onCloseAsked = new Emitter();
  readonly onHangUp = new Emitter();
  usedAt = 0;
  info: Protocol.Target.TargetInfo;
  #isWaiting: boolean;

  constructor(surroundings: Surroundings, cdp: CdpSession, info: Protocol.Target.TargetInfo, isWaiting: boolean) {
    this.surroundings = surroundings;
    this.cdp = cdp;
    this.info = { ...info, browserContextId: CONTEXT_ID };
    this.#isWaiting = isWaiting;
    cdp.on('Target.attachedToTarget', (event) => this.#adoptChild(event));
    cdp.on('Runtime.executionContextCreated', (event) => this.contexts.set(event.context.id, event));
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Older browsers send no other id.
    cdp.on('Runtime.executionContextDestroyed', ({ executionContextId }) => this.contexts.delete(executionContextId));
    cdp.on('Runtime.executionContextsCleared', () => this.contexts.clear());
    cdp.onEvent.on((event) => {
      for (const view of this.views) view.hear(event);
    });
    cdp.onDetached.on(() => this.hangUp());
    this.onUse.on(() => (this.usedAt = Date.now()));
    const following = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: CHILDREN };
    this.ready = Promise.all([
      surroundings.fetch.watch(cdp),
      cdp.send('Target.setAutoAttach', following).catch(ignoreCdpError),
    ]);
  }

  get isWaiting(): boolean {
    return this.#isWaiting;
  }

  /** A new target runs once no view holds it back. */
  runIfFree(): void {
    if (!this.#isWaiting || [...this.views].some((view) => view.holdsBack)) return;
    this.#isWaiting = false;
    void this.cdp.send('Runtime.runIfWaitingForDebugger').catch(ignoreCdpError);
  }

  hangUp(): void {
    for (const view of [...this.views]) view.line.hangUp();
    this.onHangUp.emit();
  }

  #adoptChild({ sessionId, targetInfo, waitingForDebugger }: Protocol.Target.AttachedToTargetEvent): void {
    const cdp = this.surroundings.connection.session(sessionId);
    if (!cdp) return;
    const child = new SharedTarget(this.surroundings, cdp, targetInfo, waitingForDebugger);
    // It serves the person's other tabs too. So it is held to the rules, and shown to nobody.
    if (targetInfo.type === 'service_worker') {
      child.runIfFree();
      return;
    }
    this.children.add(child);
    cdp.onDetached.on(() => this.children.delete(child));
    for (const view of this.views) view.offer(child);
    child.runIfFree();
  }
}
