import type { ErrorCode } from '../protocol/errors';

/** Carries whole CDP messages, as JSON text, to and from one browser. */
export interface CdpTransport {
  send(message: string): void;
  /** Starts delivery. `onClose` is called once, whichever side closes. */
  listen(onMessage: (message: string) => void, onClose: () => void): void;
  close(): void;
}

interface CdpFailure {
  code: number;
  message: string;
  data?: string;
  /** Set where Tiller or its extension refused the call, and not the browser. */
  refusal?: ErrorCode | undefined;
}

export interface CdpReply {
  result?: unknown;
  error?: CdpFailure;
}

export interface CdpEvent {
  method: string;
  params?: unknown;
  sessionId?: string;
}
