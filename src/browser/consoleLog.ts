import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/cdpSession';
import { Emitter } from '../protocol/emitter';
import { BoundedLog } from './boundedLog';

const MAX_ENTRIES = 10_000;

export interface ConsoleEntry {
  readonly id: number;
  readonly source: 'exception';
  readonly text: string;
  readonly stack: readonly Protocol.Runtime.CallFrame[];
}

/** What one tab, its frames and its workers have thrown. */
export class ConsoleLog {
  readonly entries = new BoundedLog<ConsoleEntry>(MAX_ENTRIES);
  readonly onEntry = new Emitter<ConsoleEntry>();

  watch(cdp: CdpSession): Promise<unknown> {
    cdp.on('Runtime.exceptionThrown', ({ exceptionDetails }) => {
      const text = describeException(exceptionDetails);
      const stack = exceptionDetails.stackTrace?.callFrames ?? [];
      this.onEntry.emit(this.entries.add((id) => ({ id, source: 'exception', text, stack })));
    });
    return cdp.send('Runtime.enable');
  }
}

/** The error's own message, without the stack that V8 appends to it. */
export function describeException({ exception, text }: Protocol.Runtime.ExceptionDetails): string {
  const description = exception?.description ?? (exception?.value === undefined ? text : String(exception.value));
  return description.split(/\n\s+at /, 1).join('');
}
