import { BRIDGE_PATH } from '../../protocol/bridge';
import type { Backend } from '../backend';
import type { Face, Upgrade } from '../http/face';

/** Where the browser extension connects. It has a token of its own, which grants nothing in Tiller. */
export function bridgeFace(backend: Backend): Face {
  const handle = async (upgrade: Upgrade): Promise<void> =>
    (await import('./acceptBridge')).acceptBridge(backend, upgrade);
  return { upgrades: [{ path: BRIDGE_PATH, isPublic: true, handle }] };
}
