/** Every error code, with its HTTP status. Programs rely on the codes: add to them, never rename one. */
export const ERROR_STATUS = {
  invalid_input: 400,
  invalid_config: 400,
  unauthorized: 401,
  forbidden: 403,
  blocked_by_policy: 403,
  approval_required: 403,
  approval_denied: 403,
  not_found: 404,
  method_not_allowed: 405,
  profile_locked: 409,
  stale_ref: 409,
  covered: 409,
  disabled: 409,
  not_visible: 409,
  ambiguous: 409,
  dialog_open: 409,
  action_failed: 409,
  held_by_person: 409,
  paused: 409,
  approval_void: 409,
  tab_contended: 409,
  tab_asleep: 409,
  session_gone: 410,
  tab_gone: 410,
  too_large: 413,
  assertion_failed: 422,
  script_error: 422,
  unsupported: 422,
  redaction_failed: 422,
  stopped: 423,
  limit_reached: 429,
  cancelled: 499,
  internal: 500,
  storage_failed: 500,
  listen_failed: 500,
  navigation_failed: 502,
  network_error: 502,
  search_failed: 502,
  browser_not_found: 503,
  launch_failed: 503,
  no_keychain: 503,
  attach_failed: 503,
  bridge_offline: 503,
  timeout: 504,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

export function isErrorCode(code: unknown): code is ErrorCode {
  return typeof code === 'string' && Object.hasOwn(ERROR_STATUS, code);
}

/** The one error that Tiller throws on purpose. Its message names the cause, then the next step. */
export class TillerError extends Error {
  override readonly name = 'TillerError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toTillerError(error: unknown): TillerError {
  if (error instanceof TillerError) return error;
  if (error instanceof Error && error.cause instanceof TillerError) return error.cause;
  return new TillerError('internal', messageOf(error), { cause: error });
}

/** True for a Tiller error, or a Node system error, with one of these codes. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' && codes.includes(error.code);
}

/** No browser can start until the person installs one or changes an option. */
export function isLaunchFailure(error: unknown): boolean {
  return hasCode(error, 'browser_not_found', 'launch_failed', 'attach_failed', 'invalid_config');
}
