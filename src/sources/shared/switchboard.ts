import { randomUUID } from 'node:crypto';
import type { Protocol } from 'devtools-protocol';
import type { RawParams } from '../../cdp/clientRules';
import type { CdpReply, CdpTransport } from '../../cdp/transport';
import { toTillerError } from '../../protocol/errors';

export type Answer = (reply: CdpReply) => void;

/** What stands behind one imitated CDP session. */
export interface View {
  /** It refuses by throwing a `TillerError`. */
  call(method: string, params: RawParams, answer: Answer): void;
  close(): void;
}

/** A view's own end of the switchboard. */
export interface Line {
  emit(method: string, params: unknown): void;
  /** Announces a session below this one, and returns its id. */
  attach(targetInfo: Protocol.Target.TargetInfo, waitingForDebugger: boolean, make: (line: Line) => View): string;
  detachChild(sessionId: unknown): void;
  hangUp(): void;
}

interface Entry {
  view: View;
  parentId: string | undefined;
  targetId: string | undefined;
}

interface Call {
  id: number;
  method: string;
  params?: RawParams;
  sessionId?: string;
}

export const DONE: CdpReply = { result: {} };

export function failureOf(thrown: unknown): CdpReply {
  const { code, message } = toTillerError(thrown);
  return { error: { code: -32000, message, refusal: code === 'internal' ? undefined : code } };
}

/** The transport to a browser that exists only here. It routes each session's calls to a view. */
export class Switchboard implements CdpTransport {
  readonly #entries = new Map<string | undefined, Entry>();
  #onMessage: (message: string) => void = () => undefined;
  #onClose: () => void = () => undefined;

  constructor(makeRoot: (line: Line) => View) {
    const view = makeRoot(this.#lineOf(undefined));
    this.#entries.set(undefined, { view, parentId: undefined, targetId: undefined });
  }

  listen(onMessage: (message: string) => void, onClose: () => void): void {
    this.#onMessage = onMessage;
    this.#onClose = onClose;
  }

  send(message: string): void {
    // Tiller's own connection wrote it.
    const { id, method, params = {}, sessionId } = JSON.parse(message) as Call;
    const answer: Answer = ({ result, error }) => this.#deliver({ id, result, error });
    try {
      // The connection itself fails a call to a session that has detached.
      this.#entries.get(sessionId)?.view.call(method, params, answer);
    } catch (error) {
      answer(failureOf(error));
    }
  }

  close(): void {
    if (this.#remove(undefined)) this.#onClose();
  }

  #lineOf(id: string | undefined): Line {
    const emit = (method: string, params: unknown): void => this.#deliver({ method, params, sessionId: id });
    return {
      emit,
      attach: (targetInfo, waitingForDebugger, make) => {
        const sessionId = randomUUID();
        emit('Target.attachedToTarget', { sessionId, targetInfo, waitingForDebugger });
        const view = make(this.#lineOf(sessionId));
        this.#entries.set(sessionId, { view, parentId: id, targetId: targetInfo.targetId });
        return sessionId;
      },
      detachChild: (sessionId) => {
        if (typeof sessionId === 'string' && this.#entries.get(sessionId)?.parentId === id) this.#detach(sessionId);
      },
      hangUp: () => (id === undefined ? this.close() : this.#detach(id)),
    };
  }

  #detach(sessionId: string): void {
    const entry = this.#remove(sessionId);
    if (!entry) return;
    const params = { sessionId, targetId: entry.targetId };
    this.#deliver({ method: 'Target.detachedFromTarget', params, sessionId: entry.parentId });
  }

  #remove(id: string | undefined): Entry | undefined {
    const entry = this.#entries.get(id);
    this.#entries.delete(id);
    for (const [childId, child] of entry ? this.#entries : []) {
      if (child.parentId === id) this.#remove(childId);
    }
    entry?.view.close();
    return entry;
  }

  /** In order, and never within the call that caused it. */
  #deliver(message: object): void {
    const text = JSON.stringify(message);
    queueMicrotask(() => this.#onMessage(text));
  }
}
