import type { ErrorCode } from '../protocol/errors';

/** Reaches the agent with its code. */
export class Refusal extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
