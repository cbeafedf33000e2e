import { isAction } from '../commands/audit/callTrail';
import type { Services } from '../commands/command';
import type { Pipeline } from '../commands/pipeline';
import { messageOf } from '../protocol/errors';
import { UsageLedger } from '../store/usageLedger';

/** Follows the stop for as long as the runtime lives. The pipeline and the faces end their own work. */
export function obeyStop({ killSwitch, crawls, sessions, host: { log, serverGrants } }: Services): void {
  const stopWatching = killSwitch.watch();
  sessions.onRelease.on((caller) => {
    if (!caller) stopWatching();
  });
  killSwitch.onStop.on(() => {
    log.warn('Agents are stopped');
    crawls.cancelAll('A person stopped all agents.');
    serverGrants?.withdrawAll();
    killSwitch.revokeEarlier().catch((error: unknown) => log.error('Tokens remain', { error: messageOf(error) }));
  });
}

export function keepUsage({ options, host: { log } }: Services, pipeline: Pipeline): void {
  if (!options.usageLedger) return;
  const ledger = new UsageLedger(options.dataDir);
  const operations = new Set(pipeline.commands.filter(isAction).map(({ name }) => name));
  let hasWarned = false;
  pipeline.onCallEnd.on(({ command, outcome, ms }) => {
    try {
      if (operations.has(command)) ledger.add({ operation: command, outcome, ms });
    } catch (error) {
      if (!hasWarned) log.warn('The usage ledger misses calls', { error: messageOf(error) });
      hasWarned = true;
    }
  });
}
