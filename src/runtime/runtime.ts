import type { Backend } from '../faces/backend';
import { bridgeFace } from '../faces/bridge/bridgeFace';
import { CdpGateway } from '../faces/cdp/cdpGateway';
import { joinFace } from '../faces/mcp/joinFace';
import { McpHttpFace } from '../faces/mcp/mcpHttpFace';
import { metricsFace } from '../faces/metrics/metricsFace';
import { oauthFace, type OAuthFace } from '../faces/oauth/oauthFace';
import { proxyFace } from '../faces/proxy/proxyFace';
import { relayFace } from '../faces/relay/relayFace';
import { restFace } from '../faces/rest/restFace';
import { dashboardFace } from '../faces/ui/dashboardFace';
import { webdriverFace } from '../faces/webdriver/webdriverFace';
import { Problems } from '../locate/problems';
import type { Host } from '../protocol/host';
import type { Options } from '../protocol/options';
import { DASHBOARD_PATH } from '../protocol/uiWire';
import { readRecords } from '../store/readRecords';
import { createCore } from './core';
import { openListener, type Listener, type ListenerRequest, type Presence } from './listener';
import { portOf } from './portOf';
import { watchStalls } from './watchStalls';

export interface Runtime extends Backend, Presence {
  readonly problems: Problems;
  readonly oauth: OAuthFace | undefined;
}

/** Starts a runtime that listens, and that `tiller mcp` in one of the host's roots will join. */
export async function startRuntime(options: Options, host: Host, request?: ListenerRequest): Promise<Runtime> {
  const listener = await openListener(options, host, request);
  try {
    return runtimeOn(listener, options, host);
  } catch (error) {
    await listener.close();
    throw error;
  }
}

/** Builds a runtime on a port that is already held. Closing the runtime closes the listener. */
export function runtimeOn(listener: Listener, given: Options, host: Host): Runtime {
  const options = listener.publicUrl === given.publicUrl ? given : { ...given, publicUrl: listener.publicUrl };
  const dashboardAddress = options.dashboard ? listener.origin + DASHBOARD_PATH : undefined;
  const cdpUrl: Backend['cdpUrl'] = (id, debugged) => Promise.resolve(gateway.urlFor(id, debugged));
  const core: Backend = createCore(options, host, cdpUrl, dashboardAddress);
  const gateway = new CdpGateway(core, listener.origin);
  core.gate.reservePort(portOf(listener.origin));
  reserveRecordedPorts(core);

  const oauth = options.oauth ? oauthFace(core, listener.origin, listener.ownerToken) : undefined;
  if (oauth) listener.router.mount(oauth);
  listener.router.mount(new McpHttpFace(core, oauth?.resource));
  listener.router.mount(joinFace(core));
  listener.router.mount(restFace(core));
  listener.router.mount(metricsFace(core));
  listener.router.mount(gateway);
  listener.router.mount(webdriverFace(core, listener.tokens));
  if (options.proxy) listener.router.mount(proxyFace(core, listener.tokens));
  if (options.bridge) listener.router.mount(bridgeFace(core));
  if (options.relayUrl) listener.router.mount(relayFace(core, listener.tokens, options.relayUrl));
  if (options.dashboard) listener.router.mount(dashboardFace(core, listener.tokens));

  const stopWatching = watchStalls(core.host.log);
  const close = async (): Promise<void> => {
    stopWatching();
    await Promise.all([listener.close(), core.sessions.close()]);
  };
  return { ...core, ...listener, problems: new Problems(core.sessions, host.log), oauth, close };
}

/** Keeps this runtime's browsers away from the ports of the owner's other runtimes. */
function reserveRecordedPorts({ gate, options }: Backend): void {
  gate.reservePortsFrom(() => readRecords(options.dataDir).map(({ origin }) => portOf(origin)));
}

/** A runtime with no port, and so with no dashboard and no `cdpUrl`. */
export function portlessRuntime(options: Options, host: Host): Backend & Pick<Runtime, 'close'> {
  const core = createCore(options, host, () => Promise.resolve(undefined));
  reserveRecordedPorts(core);
  return { ...core, close: () => core.sessions.close() };
}
