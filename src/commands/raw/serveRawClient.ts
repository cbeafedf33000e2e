import path from 'node:path';
import { RawClientSites } from '../../browser/approvals/rawClientSites';
import { keepDrawing } from '../../browser/capture/stall';
import { heldError } from '../../browser/control/control';
import { watchPauses } from '../../browser/debuggerPause';
import type { Session } from '../../browser/session';
import type { Tab } from '../../browser/tab';
import type { ClientLimits } from '../../cdp/clientRules';
import { HubClient } from '../../cdp/hubClient';
import type { Suspension } from '../../cdp/suspension';
import type { CdpTransport } from '../../cdp/transport';
import type { Caller } from '../../protocol/caller';
import { messageOf } from '../../protocol/errors';
import { resolveInRoots } from '../../store/roots';
import type { Services } from '../command';
import { overseeClient } from './overseeClient';

/** A person's own debugger stays while they hold the tab, since that is how they reach a breakpoint. */
const NEVER_SUSPENDED: Suspension = { reason: () => undefined, onChange: () => () => undefined };

export interface RawClient {
  transport: CdpTransport;
  /** For the audit log. */
  name: string;
  /** Whose leases it works under. */
  caller: Caller;
  /** The one tab of the person's own debugger. */
  debugged?: Tab | undefined;
}

/** Relays between a client and a session through the hub. It resolves when the client has left. */
export async function serveRawClient(services: Services, session: Session, raw: RawClient): Promise<void> {
  const { host, options } = services;
  const { transport, name, caller, debugged } = raw;
  const { shared } = session.browser;
  const limits: ClientLimits = {
    downloadPath: path.join(session.browser.filesDir, 'downloads'),
    isProxied: session.browser.capabilities.has('proxy'),
    sharesFiles: session.browser.capabilities.has('uploads'),
    opensInBackground: session.hasWindow,
    beforeCall: debugged ? undefined : overseeClient(services, session, name),
    beforeUse: shared && !debugged ? (id) => shared.use(session.tabWithFrame(id)?.targetId ?? id, caller) : undefined,
    onlyTab: debugged?.targetId,
    sites: debugged ? undefined : new RawClientSites(session),
    resolveUpload: (file) => resolveInRoots(file, host.roots(), options, 'read'),
  };
  const suspension = debugged ? NEVER_SUSPENDED : suspensionOf(session);
  const client = new HubClient(session.browser.connection, transport, limits, suspension);
  client.onAttach.on(({ cdp, targetId }) => watchPauses(session, cdp, targetId));
  client.onScreenshot.on(({ targetId = '', shot }) => {
    const tab = session.tabWithFrame(targetId);
    // If the tab has gone, the client is told by its own call.
    if (tab) void Promise.allSettled([keepDrawing(tab, shot)]);
  });
  session.cdpClients++;
  await client.serve().catch((error: unknown) => {
    host.log.error('A CDP client was not let go cleanly', { error: messageOf(error) });
  });
  session.cdpClients--;
}

function suspensionOf({ control }: Session): Suspension {
  return {
    reason() {
      const [held] = control.heldTabs;
      return held && heldError(held);
    },
    onChange: (listener) => control.onChange.on(listener),
  };
}
