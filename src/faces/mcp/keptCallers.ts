import type { Caller } from '../../protocol/caller';
import type { Backend } from '../backend';

/** Time for a `tiller mcp` that the stop cut off to join again, even if the resume comes at once. */
const RETURN_MS = 10_000;

interface Kept {
  caller: Caller;
  forget(): void;
}

/** For each runtime, by the caller's id. */
const keptBy = new WeakMap<Backend['sessions'], Map<string, Kept>>();

/** Keeps the browsers of a caller whose connection ended in a stop, for the person to look at, until after the resume. */
export function keepCaller({ sessions, killSwitch }: Backend, caller: Caller): void {
  const kept = keptBy.get(sessions) ?? new Map<string, Kept>();
  keptBy.set(sessions, kept);
  let timer: NodeJS.Timeout | undefined;
  const forget = (): void => {
    clearTimeout(timer);
    unsubscribe();
    kept.delete(caller.id);
  };
  const release = (): void => {
    forget();
    void sessions.release(caller);
  };
  const review = (): void => {
    clearTimeout(timer);
    if (!killSwitch.state) timer = setTimeout(release, RETURN_MS).unref();
  };
  const unsubscribe = killSwitch.onChange.on(review);
  kept.set(caller.id, { caller, forget });
  review();
}

/** The id, if it is that of a kept caller with this token, whose browsers are then the new connection's. */
export function reclaimCaller({ sessions }: Backend, id: string, tokenName: string): string | undefined {
  const kept = keptBy.get(sessions)?.get(id);
  if (kept?.caller.tokenName !== tokenName) return undefined;
  kept.forget();
  return id;
}
