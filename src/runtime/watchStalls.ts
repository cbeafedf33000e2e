import { performance } from 'node:perf_hooks';
import type { Unsubscribe } from '../protocol/emitter';
import type { Logger } from '../protocol/host';

const LOOK_INTERVAL_MS = 500;
const STALL_MS = 2000;

/** Logs each time that this process could serve nobody for a long while. */
export function watchStalls(log: Logger): Unsubscribe {
  // Busy time, and not a timer's lateness, which a laptop's sleep would add to.
  const busyMs = (): number => performance.eventLoopUtilization().active;
  let before = busyMs();
  const look = (): void => {
    const now = busyMs();
    if (now - before >= STALL_MS) log.warn('The event loop stalled', { ms: Math.round(now - before) });
    before = now;
  };
  const timer = setInterval(look, LOOK_INTERVAL_MS).unref();
  return () => clearInterval(timer);
}
