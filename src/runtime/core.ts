import { Access } from '../access/access';
import { Sessions } from '../browser/sessions';
import { Approvals } from '../commands/approvals/approvals';
import type { Services } from '../commands/command';
import { Pipeline } from '../commands/pipeline';
import { COMMANDS } from '../commands/registry';
import { EgressGate } from '../egress/egressGate';
import { ServerQuestions } from '../egress/serverQuestions';
import type { Backend } from '../faces/backend';
import { isExposed, isLoopbackHost } from '../policy/exposure';
import type { Host } from '../protocol/host';
import type { Options } from '../protocol/options';
import { Runs } from '../recording/runs';
import { Crawls } from '../research/crawl/crawls';
import { maskedLogger } from '../secrets/maskedLogger';
import { UsedSecrets } from '../secrets/usedSecrets';
import { Sources } from '../sources/sources';
import { AuditLog } from '../store/audit/auditLog';
import { KillSwitch } from '../store/killSwitch';
import { keepUsage, obeyStop } from './oversight';
import { portOf } from './portOf';

/** A runtime without its faces. `sessions.close()` ends it. */
export function createCore(
  options: Options,
  givenHost: Host,
  cdpUrl: Services['cdpUrl'],
  dashboardAddress?: string,
): Backend {
  const secrets = new UsedSecrets();
  const asksInDashboard = !givenHost.serverGrants && dashboardAddress !== undefined && isForThisMachineAlone(options);
  const serverQuestions = asksInDashboard ? new ServerQuestions(dashboardAddress) : undefined;
  const serverGrants = givenHost.serverGrants ?? serverQuestions;
  const host: Host = { ...givenHost, serverGrants, log: maskedLogger(givenHost.log, secrets) };
  const gate = new EgressGate(options, host);
  const access = new Access(options, host);
  const sources = new Sources(options, host.log);
  // Whoever reaches such a port drives its browsers.
  const keepPagesFrom = (url: URL): void => {
    if (isLoopbackHost(url.hostname)) gate.reservePort(portOf(url));
  };
  sources.attached.onConnect.on(keepPagesFrom);
  if (options.gridUrl) keepPagesFrom(new URL(options.gridUrl));
  const sessions = new Sessions(options, host, sources, gate, access, secrets);
  const crawls = new Crawls(sessions, { gate, host });
  const runs = new Runs(sessions);
  const oversight = {
    killSwitch: new KillSwitch(options.dataDir, host.log),
    audit: new AuditLog(options.dataDir),
    approvals: new Approvals(options.dataDir, host),
  };
  const services: Services = {
    ...oversight,
    options,
    host,
    sessions,
    secrets,
    gate,
    access,
    serverQuestions,
    crawls,
    runs,
    cdpUrl,
    dashboardAddress,
  };
  const pipeline = new Pipeline(services, COMMANDS);
  obeyStop(services);
  keepUsage(services, pipeline);
  return { ...services, pipeline };
}

/** Someone who holds the owner's token on another machine need not be the owner of this one's servers. */
function isForThisMachineAlone(options: Options): boolean {
  return !isExposed(options) && options.relayUrl === undefined;
}
