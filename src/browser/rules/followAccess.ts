import type { Access } from '../../access/access';
import { messageOf } from '../../protocol/errors';
import type { Logger } from '../../protocol/host';
import type { Sessions } from '../sessions';

const LOOK_INTERVAL_MS = 1000;

/** Brings a change of policy to the open browsers, whose pages and raw clients make no call that would notice it. */
export function followAccess(sessions: Sessions, access: Access, log: Logger): void {
  const report = (error: unknown): void => log.error('The rules could not be applied', { error: messageOf(error) });
  const look = (): void => {
    try {
      if (sessions.all.length > 0) access.refresh();
    } catch (error) {
      report(error);
    }
  };
  const timer = setInterval(look, LOOK_INTERVAL_MS).unref();
  sessions.onRelease.on((caller) => {
    if (!caller) clearInterval(timer);
  });
  access.onChange.on(() => {
    for (const { rules, creator } of sessions.all) {
      rules.enforce().catch(report);
      // They would keep a profile locked, and pass to the next token of that name.
      if (access.hasEnded(creator)) sessions.release(creator).catch(report);
    }
  });
}
