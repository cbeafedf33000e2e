import type { Protocol } from 'devtools-protocol';
import { Emitter } from '../protocol/emitter';
import { messageOf } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import { CdpSession } from './cdpSession';
import type { CdpEvent, CdpReply, CdpTransport } from './transport';

type IncomingMessage = (CdpReply & { id: number }) | CdpEvent;

interface Route {
  session: CdpSession;
  parent: Route | undefined;
  targetId: string | undefined;
  pending: Set<number>;
}

const DETACHED: CdpReply = { error: { code: -32001, message: 'The target has closed.' } };

/** Routes the flat sessions of one browser over one transport. `root` detaches when the browser is gone. */
export class CdpConnection {
  readonly root: CdpSession;
  /** The name of every call and event, in any session. */
  readonly onMethod = new Emitter<string>();
  /** The browser is gone. It fires before any session detaches. */
  readonly onClosing = new Emitter();
  readonly #transport: CdpTransport;
  readonly #log: Logger;
  readonly #routes = new Map<string | undefined, Route>();
  readonly #replies = new Map<number, (reply: CdpReply) => void>();
  #lastId = 0;

  constructor(transport: CdpTransport, log: Logger) {
    this.#transport = transport;
    this.#log = log;
    this.root = this.#addRoute(undefined, undefined);
    transport.listen(
      (message) => this.#receiveSafely(message),
      () => this.#detach(undefined),
    );
  }

  get isClosed(): boolean {
    return !this.#routes.has(undefined);
  }

  /** A session exists from its `Target.attachedToTarget` event until it or its parent detaches. */
  session(sessionId: string): CdpSession | undefined {
    return this.#routes.get(sessionId)?.session;
  }

  /** A further session on a target. Undefined if it has ended already. */
  async attach(targetId: string): Promise<CdpSession | undefined> {
    const { sessionId } = await this.root.send('Target.attachToTarget', { targetId, flatten: true });
    return this.session(sessionId);
  }

  close(): void {
    this.#transport.close();
    this.#detach(undefined);
  }

  #addRoute(sessionId: string | undefined, parent: Route | undefined, targetId?: string): CdpSession {
    const session = new CdpSession(sessionId, (method, params, onReply) => {
      const route = this.#routes.get(sessionId);
      if (!route) {
        onReply(DETACHED);
        return;
      }
      this.onMethod.emit(method);
      session.onCall.emit(method);
      const id = ++this.#lastId;
      route.pending.add(id);
      this.#replies.set(id, (reply) => {
        route.pending.delete(id);
        this.#replies.delete(id);
        onReply(reply);
      });
      this.#transport.send(JSON.stringify({ id, method, params, sessionId }));
    });
    this.#routes.set(sessionId, { session, parent, targetId, pending: new Set() });
    return session;
  }

  #detach(sessionId: string | undefined): void {
    const route = this.#routes.get(sessionId);
    if (!route) return;
    this.#routes.delete(sessionId);
    if (sessionId === undefined) this.onClosing.emit();
    // Chromium announces no detach for the children of a session that has detached.
    for (const [childId, child] of this.#routes) {
      if (child.parent === route) this.#detach(childId);
    }
    route.session.onDetached.emit();
    for (const id of route.pending) this.#replies.get(id)?.(DETACHED);
    for (const other of this.#routes.values()) {
      if (other.targetId === route.targetId) other.session.onSiblingDetached.emit();
    }
  }

  #receiveSafely(text: string): void {
    try {
      // The browser's messages follow the protocol.
      this.#receive(JSON.parse(text) as IncomingMessage);
    } catch (error) {
      this.#log.error('A CDP message could not be handled', { error: messageOf(error) });
    }
  }

  #receive(message: IncomingMessage): void {
    if ('id' in message) {
      this.#replies.get(message.id)?.(message);
      return;
    }
    const route = this.#routes.get(message.sessionId);
    if (!route) return;
    this.onMethod.emit(message.method);
    // An event's name settles the type of its parameters.
    if (message.method === 'Target.attachedToTarget') {
      const { sessionId, targetInfo } = message.params as Protocol.Target.AttachedToTargetEvent;
      this.#addRoute(sessionId, route, targetInfo.targetId);
    }
    route.session.dispatch(message);
    if (message.method === 'Target.detachedFromTarget') {
      this.#detach((message.params as Protocol.Target.DetachedFromTargetEvent).sessionId);
    }
  }
}
