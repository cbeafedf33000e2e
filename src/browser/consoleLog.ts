import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/cdpSession';
import { Emitter } from '../protocol/emitter';
import { BoundedLog } from './boundedLog';
import { consoleText, showRemote } from './inspect/consoleText';
import { keptText } from './inspect/keptText';
import { sizeOfStack, stackOf, type Stack } from './inspect/stack';

const MAX_ENTRIES = 10_000;
const MAX_SIZE = 16_000_000;
const MAX_TEXT_LENGTH = 20_000;

/** From the least to the most severe. */
export const CONSOLE_LEVELS = ['debug', 'info', 'warning', 'error'] as const;
export type ConsoleLevel = (typeof CONSOLE_LEVELS)[number];

export interface ConsoleEntry {
  readonly id: number;
  /** `browser` is Chromium's own log: refused requests, broken rules, deprecations. */
  readonly source: 'console' | 'exception' | 'browser';
  readonly level: ConsoleLevel;
  readonly text: string;
  /** Milliseconds since 1970. */
  readonly at: number;
  readonly stack: Stack;
  /** Where an error that was logged or thrown had been made, as V8 writes it. `stack` tells only where it was logged. */
  readonly errorStack?: string | undefined;
  /** What a message of the browser's is about. */
  readonly url?: string | undefined;
  /** The call's arguments, if some are objects. They can be read for as long as their document lives. */
  readonly live?: { cdp: CdpSession; args: Protocol.Runtime.RemoteObject[] } | undefined;
}

const LEVELS: Record<string, ConsoleLevel | undefined> = {
  verbose: 'debug',
  debug: 'debug',
  warning: 'warning',
  error: 'error',
  assert: 'error',
};
const SILENT_CALLS = new Set(['endGroup', 'clear', 'profile', 'profileEnd']);

/** What one tab, its frames and its workers have logged and thrown, and what the browser had to say about them. */
export class ConsoleLog {
  readonly entries = new BoundedLog<ConsoleEntry>(MAX_ENTRIES, MAX_SIZE);
  readonly onEntry = new Emitter<ConsoleEntry>();

  watch(cdp: CdpSession): Promise<unknown> {
    cdp.on('Runtime.consoleAPICalled', (call) => this.#addCall(cdp, call));
    cdp.on('Runtime.exceptionThrown', ({ exceptionDetails: details }) => {
      const stack = stackOf(details.stackTrace, details);
      const errorStack = errorStackIn(details.exception ? [details.exception] : []);
      this.#add({ source: 'exception', level: 'error', text: describeException(details), stack, errorStack });
    });
    cdp.on('Log.entryAdded', ({ entry }) => {
      // A worker's own session has told of it already.
      if (entry.source === 'worker') return;
      const url = entry.url && keptText(entry.url, MAX_TEXT_LENGTH);
      const stack = stackOf(entry.stackTrace, entry);
      this.#add({ source: 'browser', level: LEVELS[entry.level] ?? 'info', text: entry.text, url, stack });
    });
    return Promise.all([cdp.send('Runtime.enable'), cdp.send('Log.enable')]);
  }

  #addCall(cdp: CdpSession, { type, args, stackTrace }: Protocol.Runtime.ConsoleAPICalledEvent): void {
    if (SILENT_CALLS.has(type)) return;
    const text = `${type === 'assert' ? 'Assertion failed: ' : ''}${consoleText(args)}`;
    const errorStack = errorStackIn(args);
    const live = args.some(({ objectId }) => objectId) ? { cdp, args: args.map(withoutPreview) } : undefined;
    const level = LEVELS[type] ?? 'info';
    this.#add({ source: 'console', level, text, stack: stackOf(stackTrace), errorStack, live });
  }

  #add(facts: Omit<ConsoleEntry, 'id' | 'at'>): void {
    const text = keptText(facts.text, MAX_TEXT_LENGTH);
    const entry = this.entries.add((id) => ({ ...facts, id, text, at: Date.now() }));
    const { stack, errorStack = '', url = '', live } = entry;
    const liveSize = live ? JSON.stringify(live.args).length : 0;
    this.entries.charge(entry, text.length + errorStack.length + url.length + sizeOfStack(stack) + liveSize);
    this.onEntry.emit(entry);
  }
}

function errorStackIn(values: Protocol.Runtime.RemoteObject[]): string | undefined {
  const error = values.find(({ subtype }) => subtype === 'error')?.description;
  return error && keptText(error, MAX_TEXT_LENGTH);
}

function withoutPreview(arg: Protocol.Runtime.RemoteObject): Protocol.Runtime.RemoteObject {
  const value: unknown = arg.value;
  const description = arg.description && keptText(arg.description, MAX_TEXT_LENGTH);
  const kept = typeof value === 'string' ? keptText(value, MAX_TEXT_LENGTH) : value;
  return { ...arg, value: kept, description, preview: undefined };
}

/** The error's own message, without the stack that V8 appends to it. */
export function describeException({ exception, text }: Protocol.Runtime.ExceptionDetails): string {
  return exception ? showRemote(exception) : text;
}
