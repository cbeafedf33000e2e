import { Worker } from 'node:worker_threads';
import type { FromSnippet, ToSnippet } from '../protocol/snippetApi';

/** On a thread of its own, since an endless loop would never hear that the runtime has gone. */
const WATCHDOG = `
  const parent = process.ppid;
  const isGone = () => {
    try {
      return process.ppid !== parent || !process.kill(parent, 0);
    } catch {
      return true;
    }
  };
  setInterval(() => isGone() && process.kill(process.pid, 'SIGKILL'), 500);
`;

export function tell(message: FromSnippet): void {
  process.send?.(message);
}

export function hear<Kind extends ToSnippet['kind']>(
  kind: Kind,
  listener: (message: Extract<ToSnippet, { kind: Kind }>) => void,
): void {
  process.on('message', (message: Extract<ToSnippet, { kind: Kind }>) => {
    if (message.kind === kind) listener(message);
  });
}

export function endWithParent(): void {
  process.on('disconnect', () => process.exit(0));
  new Worker(WATCHDOG, { eval: true }).unref();
}
