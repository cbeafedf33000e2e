import type { Session } from '../../browser/session';
import type { ClientLimits } from '../../cdp/clientRules';
import type { Services } from '../command';

/** A client can send any text as a method, and the log holds nothing that was typed. */
const METHOD_NAME = /^[A-Z][A-Za-z]{1,30}\.[a-z][A-Za-z]{1,60}$/;

/** What comes before each call of a raw client: the stop, and an entry in the audit log. */
export function overseeClient(
  { killSwitch, audit }: Services,
  session: Session,
  caller: string,
): ClientLimits['beforeCall'] {
  return (method, { url }, targetId) => {
    killSwitch.admit();
    const tab = session.tabs.find((candidate) => candidate.targetId === targetId);
    audit.record({
      event: 'cdp',
      token: session.creator.tokenName,
      caller,
      command: METHOD_NAME.test(method) ? method : undefined,
      session: session.id,
      tab: tab?.id,
      origin: tab?.url,
      target: typeof url === 'string' ? url : undefined,
    });
  };
}
