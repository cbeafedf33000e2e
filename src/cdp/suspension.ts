import type { Unsubscribe } from '../protocol/emitter';
import type { TillerError } from '../protocol/errors';

/** Says when raw clients must keep out of a browser, because a person holds one of its tabs. */
export interface Suspension {
  /** What a call is refused with, while it lasts. */
  reason(): TillerError | undefined;
  /** The listener may be called when nothing has changed. */
  onChange(listener: () => void): Unsubscribe;
}

/** A client must still learn that it has lost its targets. Any other event could tell what the person does. */
export const EVENTS_WHILE_SUSPENDED: ReadonlySet<string> = new Set([
  'Target.detachedFromTarget',
  'Target.targetDestroyed',
]);

/** What a client can switch on for the whole browser, and so over the person's tab, and the call that ends it. */
export const BROWSER_WIDE_STOPS = ['Fetch.disable', 'Tracing.end'] as const;

/** The calls by which a client asks to hear of targets, and the parameters that undo each. */
export const TARGET_SUBSCRIPTIONS = new Map<string, object>([
  ['Target.setDiscoverTargets', { discover: false }],
  ['Target.setAutoAttach', { autoAttach: false, waitForDebuggerOnStart: false, flatten: true }],
]);
