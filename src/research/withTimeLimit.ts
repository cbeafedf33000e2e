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
  const signal = AbortSignal.any([outer, own.signal]);
  const timer = setTimeout(() => own.abort(lateness), limitMs);
  const aborted = new Promise<never>((_resolve, reject) => {
    signal.addEventListener('abort', () => reject(toTillerError(signal.reason)), { once: true });
  });
  try {
    return await Promise.race([aborted, work(signal)]);
  } finally {
    clearTimeout(timer);
  }
}
