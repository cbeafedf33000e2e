import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping';
import { Emitter, type Unsubscribe } from '../protocol/emitter';
import { TillerError } from '../protocol/errors';
import type { CdpEvent, CdpReply } from './transport';

export type CdpMethod = keyof ProtocolMapping.Commands;
export type CdpParams<Method extends CdpMethod> = ProtocolMapping.Commands[Method]['paramsType'];
export type CdpResult<Method extends CdpMethod> = ProtocolMapping.Commands[Method]['returnType'];
export type CdpEventName = keyof ProtocolMapping.Events;
export type CdpEventParams<Name extends CdpEventName> = ProtocolMapping.Events[Name][0];

export type SendRaw = (method: string, params: unknown, onReply: (reply: CdpReply) => void) => void;

/** The browser refused a call, or its target went away before it answered. */
export class CdpError extends Error {
  override readonly name = 'CdpError';
}

/** For calls whose target may close or navigate at any moment, where that needs no handling. */
export function ignoreCdpError(error: unknown): undefined {
  if (!(error instanceof CdpError)) throw error;
  return undefined;
}

/** One flat CDP session: the browser's root, a tab, a frame in another process or a worker. */
export class CdpSession {
  readonly id: string | undefined;
  /** Replies come by callback, so a client that relays them keeps their order among events. */
  readonly sendRaw: SendRaw;
  readonly onEvent = new Emitter<CdpEvent>();
  /** The name of each call, as it is sent. */
  readonly onCall = new Emitter<string>();
  readonly onDetached = new Emitter();
  /** Another session of the same target has detached, and may have taken with it what Chromium keeps by target. */
  readonly onSiblingDetached = new Emitter();
  readonly #events = new Map<string, Emitter<unknown>>();

  constructor(id: string | undefined, sendRaw: SendRaw) {
    this.id = id;
    this.sendRaw = sendRaw;
  }

  send<Method extends CdpMethod>(method: Method, ...[params]: CdpParams<Method>): Promise<CdpResult<Method>> {
    // The browser's replies follow the protocol's own types.
    return this.sendOwn(method, params) as Promise<CdpResult<Method>>;
  }

  /** For a method of Tiller's own extension. */
  sendOwn(method: string, params: unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.sendRaw(method, params, ({ result, error }) => {
        const cause = error?.refusal && new TillerError(error.refusal, error.message);
        if (error) reject(new CdpError(`${method}: ${error.message}`, { cause }));
        else resolve(result);
      });
    });
  }

  on<Name extends CdpEventName>(name: Name, listener: (params: CdpEventParams<Name>) => void): Unsubscribe {
    const emitter = this.#events.get(name) ?? new Emitter<unknown>();
    this.#events.set(name, emitter);
    // As with replies, the event's name settles its type.
    return emitter.on((params) => listener(params as CdpEventParams<Name>));
  }

  dispatch(event: CdpEvent): void {
    this.#events.get(event.method)?.emit(event.params);
    this.onEvent.emit(event);
  }
}
