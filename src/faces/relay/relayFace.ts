import { messageOf } from '../../protocol/errors';
import { loadRelayIdentity } from '../../store/relayIdentity';
import type { Backend } from '../backend';
import type { Face } from '../http/face';
import { Router } from '../http/router';
import type { Tokens } from '../http/tokens';
import { joinFace } from '../mcp/joinFace';

/** Serves agents that come through a relay. They reach MCP, and no other route. */
export function relayFace(backend: Backend, tokens: Tokens, relayUrl: string): Face {
  const { options, host } = backend;
  const start = async (): Promise<() => Promise<void>> => {
    const [identity, { RelayLink }] = await Promise.all([loadRelayIdentity(options.dataDir), import('./relayLink')]);
    const link = new RelayLink(relayUrl, identity, host.log);
    const router = new Router(link.server, options, tokens, host.log);
    router.mount(joinFace(backend));
    return () => router.close().finally(() => link.close());
  };
  const started = start().catch((error: unknown) =>
    host.log.error('The relay is not used', { error: messageOf(error) }),
  );
  return { close: async () => (await started)?.() };
}
