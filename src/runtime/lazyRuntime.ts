import { Emitter } from '../protocol/emitter';
import { TillerError } from '../protocol/errors';
import type { Host } from '../protocol/host';
import type { Options } from '../protocol/options';
import { openListener, type Presence } from './listener';
import type { Runtime, runtimeOn } from './runtime';

export interface LazyRuntime extends Presence {
  /** The runtime, once something has needed it. */
  readonly current: Runtime | undefined;
  /** Fires once the runtime has started, whether `start` or a request caused it, and before that request is served. */
  readonly onStart: Emitter<Runtime>;
  /** Loads and starts the runtime, or returns the one that runs. After a failure the next call tries again. */
  start(): Promise<Runtime>;
}

/**
 * Holds the port and writes the record, so that `tiller mcp` in a terminal finds this window, while the runtime itself
 * stays unloaded until `loadCode` is called.
 *
 * Call it at activation. `origin` and the tokens are final from then on, so an MCP server definition can use them at
 * once. The first request for anything but /health starts the runtime; call `start` when the host itself needs it.
 * Call `rootsChanged` when the folders or their trust change. `close` ends the runtime too, if it was started. To apply
 * new options, close this one and hold another: a joined `tiller mcp` finds the new one on its next call.
 */
export async function holdRuntime(
  options: Options,
  host: Host,
  loadCode: () => Promise<{ runtimeOn: typeof runtimeOn }>,
): Promise<LazyRuntime> {
  const listener = await openListener(options, host);
  const onStart = new Emitter<Runtime>();
  let current: Runtime | undefined;
  let starting: Promise<Runtime> | undefined;
  let isClosed = false;

  const load = async (): Promise<Runtime> => {
    const code = await loadCode();
    if (isClosed) throw new TillerError('session_gone', 'Tiller is shutting down.');
    if (current) return current;
    current = code.runtimeOn(listener, options, host);
    onStart.emit(current);
    return current;
  };
  const start = (): Promise<Runtime> => (starting ??= load().finally(() => (starting = undefined)));
  listener.router.onUnknownPath = start;
  // No request comes through a relay until the runtime waits there. The host subscribes to `onStart` first.
  if (options.relayUrl) setImmediate(() => void Promise.allSettled([start()]));

  return {
    ...listener,
    get current() {
      return current;
    },
    onStart,
    start,
    close() {
      isClosed = true;
      return (current ?? listener).close();
    },
  };
}
