import { toTillerError, type TillerError } from '../protocol/errors';

/** Gives work a signal that also aborts when its time is up, and fails then whether or not the work has noticed. */
export async function withTimeLimit<Result>(
  outer: AbortSignal,
  limitMs: number,
  lateness: TillerError,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  outer.throwIfAborted();
  if (limitMs <= 0) throw lateness;
  const own = new AbortController();
  const { signal } = own;
  // Node never frees a signal of `AbortSignal.any` that has a listener and does not abort, nor the result behind it.
  const passOn = (): void => own.abort(outer.reason);
  outer.addEventListener('abort', passOn);
  const timer = setTimeout(() => own.abort(lateness), limitMs);
  const aborted = new Promise<never>((_resolve, reject) => {
    signal.addEventListener('abort', () => reject(toTillerError(signal.reason)), { once: true });
  });
  try {
    return await Promise.race([aborted, work(signal)]);
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', passOn);
  }
}
