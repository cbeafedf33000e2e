import { createServer } from 'node:http';
import { healthFace } from '../faces/http/healthFace';
import { checkExposure, listen } from '../faces/http/listen';
import { Router } from '../faces/http/router';
import { Tokens } from '../faces/http/tokens';
import { messageOf } from '../protocol/errors';
import type { Host } from '../protocol/host';
import type { Options } from '../protocol/options';
import { DASHBOARD_PATH } from '../protocol/uiWire';
import { RecordFile } from '../store/recordFile';
import { randomToken } from '../store/storedTokens';

/** How a runtime is reached and found. */
export interface Presence {
  /** Such as `http://127.0.0.1:3210`. */
  readonly origin: string;
  readonly ownerToken: string;
  /** The token to give to an MCP client. */
  readonly agentToken: string;
  /** Carries the owner's token. */
  readonly dashboardUrl: string;
  /** Rewrites the record with the host's present roots. A failure is logged, not thrown. */
  readonly rootsChanged: () => Promise<void>;
  /** Safe to call twice. */
  readonly close: () => Promise<void>;
}

export interface Listener extends Presence {
  readonly router: Router;
  readonly tokens: Tokens;
  /** As configured, or as Tailscale publishes it. */
  readonly publicUrl: string | undefined;
}

export interface ListenerRequest {
  /** The folders from which commands join it, in place of the host's roots. */
  joinRoots?: readonly string[] | undefined;
}

export function dashboardUrlOf(origin: string, ownerToken: string | undefined): string {
  const address = origin + DASHBOARD_PATH;
  return ownerToken === undefined ? address : `${address}#token=${encodeURIComponent(ownerToken)}`;
}

/** Opens the port and writes the record. Every editor window loads this, so it imports nothing of the runtime. */
export async function openListener(given: Options, host: Host, { joinRoots }: ListenerRequest = {}): Promise<Listener> {
  const tailnet = given.tailscale ? await (await import('./tailnet/onTailnet')).onTailnet(given) : undefined;
  const options = { ...given, ...tailnet?.options };
  checkExposure(options);
  const tokens = await Tokens.load(options);
  const key = randomToken();
  const server = createServer();
  const router = new Router(server, options, tokens, host.log, tailnet);
  router.mount(healthFace(key));
  const origin = await listen(server, options);
  server.on('error', (error) => host.log.error('The listener failed', { error: error.message }));

  const unpublish = await tailnet?.publish(origin).catch((error: unknown) => {
    server.close();
    throw error;
  });

  const warn = (error: unknown): void => host.log.warn(`The runtime's record is out of date. ${messageOf(error)}`);
  const record = new RecordFile(options.dataDir, warn);
  const rootsChanged = (): Promise<void> => {
    const roots = joinRoots ?? host.roots();
    const traits = { origin, pid: process.pid, windowId: host.windowId, hasDashboard: options.dashboard };
    return record.write({ ...traits, roots, agentToken: tokens.agent, key }).catch(warn);
  };
  const shutDown = async (): Promise<void> => {
    unpublish?.();
    const stopped = new Promise((resolve) => server.close(resolve));
    await Promise.all([record.remove().catch(warn), router.close()]);
    server.closeAllConnections();
    await stopped;
  };
  await rootsChanged();

  let closing: Promise<void> | undefined;
  return {
    origin,
    ownerToken: tokens.owner,
    agentToken: tokens.agent,
    dashboardUrl: dashboardUrlOf(origin, tokens.owner),
    router,
    tokens,
    publicUrl: options.publicUrl,
    rootsChanged,
    close: () => (closing ??= shutDown()),
  };
}
