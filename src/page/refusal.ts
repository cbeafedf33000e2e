import type { ErrorCode } from '../protocol/errors';

/** Becomes a `TillerError` in the runtime. */
export class Refusal extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
