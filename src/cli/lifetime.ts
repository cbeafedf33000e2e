import { constants } from 'node:os';
import { messageOf } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import { isRunning } from '../store/processes';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const PARENT_CHECK_MS = 500;
const IDLE_CHECK_MS = 500;

/** Resolves to the shell's exit code for the first signal. A second Ctrl+C does not wait for the clean-up. */
export function untilSignal(): Promise<number> {
  let interrupts = 0;
  return new Promise((resolve) => {
    for (const signal of SIGNALS) {
      const exitCode = 128 + constants.signals[signal];
      process.on(signal, () => {
        if (signal === 'SIGINT' && ++interrupts > 1 && process.stdin.isTTY) process.exit(exitCode);
        resolve(exitCode);
      });
    }
  });
}

/** Another process may hold our input open after the parent has died, so its end is not enough to go by. */
export function untilOrphaned(): Promise<void> {
  const parent = process.ppid;
  // An orphan gets a new parent, except on Windows.
  const isOrphan = (): boolean => process.ppid !== parent || (process.platform === 'win32' && !isRunning(parent));
  return new Promise((resolve) => {
    setInterval(() => {
      if (isOrphan()) resolve();
    }, PARENT_CHECK_MS).unref();
  });
}

/** Resolves once a count of activity has stayed the same for this long. */
export function untilUnchanged(count: () => number, limitMs: number): Promise<void> {
  let last = { count: count(), at: Date.now() };
  return new Promise((resolve) => {
    const look = (): void => {
      if (!Object.is(count(), last.count)) last = { count: count(), at: Date.now() };
      else if (Date.now() - last.at >= limitMs) resolve();
    };
    setInterval(look, IDLE_CHECK_MS).unref();
  });
}

/** A failure that one call left unwatched must not take every other caller's browser down with the process. */
export function surviveStrayFailures(log: Logger): void {
  const report = (error: unknown): void => log.error('A failure was not handled', { error: messageOf(error) });
  process.on('unhandledRejection', report).on('uncaughtException', report);
  // Whoever started the process may stop reading, and a failed report would then cause the next.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
}
