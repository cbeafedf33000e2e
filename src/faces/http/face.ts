import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Identity } from './tokens';

interface Arrival {
  readonly request: IncomingMessage;
  readonly url: URL;
  /** The decoded values of the path's `:name` segments. */
  readonly params: Readonly<Record<string, string | undefined>>;
}

export interface Exchange extends Arrival {
  readonly response: ServerResponse;
  /** Aborts if the client leaves before the response is complete. */
  readonly signal: AbortSignal;
}

export interface Upgrade extends Arrival {
  readonly socket: Duplex;
  readonly head: Buffer;
}

/** What a route is to OAuth. Only there does a token from a grant count. */
export interface ProtectedResource {
  readonly audience: string;
  metadataUrlFor(request: IncomingMessage): string;
}

/** A handler refuses by throwing a `TillerError`. Host and Origin have been checked before it runs. */
export type Handler<Input> =
  | {
      readonly isPublic?: false;
      readonly resource?: ProtectedResource;
      handle(input: Input, identity: Identity): Promise<void> | void;
    }
  /** Needs no bearer token: it is open to all, or checks a credential of its own. */
  | { readonly isPublic: true; handle(input: Input): Promise<void> | void };

/** A path is literal but for `:name`, which stands for one segment, and a last `*`, which stands for the rest. */
export type Route = { readonly method: 'GET' | 'POST' | 'DELETE'; readonly path: string } & Handler<Exchange>;
export type UpgradeRoute = { readonly path: string } & Handler<Upgrade>;

/** Takes the requests that are for another server. It checks their credentials, and answers their failures. */
export interface Proxy {
  request(request: IncomingMessage, response: ServerResponse, signal: AbortSignal): Promise<void>;
  connect(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void>;
}

/** One protocol on the runtime's port. */
export interface Face {
  readonly routes?: readonly Route[];
  readonly upgrades?: readonly UpgradeRoute[];
  readonly proxy?: Proxy;
  /** Called as the runtime closes. Sockets that are still open afterwards are destroyed. */
  close?(): Promise<void> | void;
}
