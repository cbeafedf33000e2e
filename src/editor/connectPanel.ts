import type { UiConnection } from '../faces/ui/uiConnection';
import { endpointOf, formatEndpoint, toNavigableUrl } from '../policy/urls';
import { hasCode } from '../protocol/errors';
import type { ToUi } from '../protocol/uiMessages';
import type { LazyRuntime } from '../runtime/lazyRuntime';
import type { HostGrants } from './hostGrants';

/** Starts the runtime if need be, and links the panel to it. */
export async function connectPanel(
  held: LazyRuntime,
  grants: HostGrants,
  send: (message: ToUi) => void,
): Promise<UiConnection> {
  const backend = await held.start();
  const { UiConnection } = await import('../faces/ui/uiConnection');
  const connection = new UiConnection(backend, send);
  connection.onAddressTyped.on((text) => grants.noteTyped(serverOf(text)));
  return connection;
}

/** The `host:port` of a typed address. Undefined if it names none: navigating to it will say why. */
function serverOf(text: string): string | undefined {
  try {
    const endpoint = endpointOf(toNavigableUrl(text));
    return endpoint && formatEndpoint(endpoint);
  } catch (error) {
    if (hasCode(error, 'invalid_input', 'blocked_by_policy')) return undefined;
    throw error;
  }
}
