import type { UiConnection } from '../faces/ui/uiConnection';
import type { ToUi } from '../protocol/uiMessages';
import type { LazyRuntime } from '../runtime/lazyRuntime';

/** Starts the runtime if need be, and links the panel to it. */
export async function connectPanel(held: LazyRuntime, send: (message: ToUi) => void): Promise<UiConnection> {
  const backend = await held.start();
  const { UiConnection } = await import('../faces/ui/uiConnection');
  const connection = new UiConnection(backend, send);
  connection.onServerTyped.on((server) => backend.host.serverGrants?.noteTyped(server));
  return connection;
}
