import { isLocalUrl } from '../../policy/addresses';
import { isListed, parseHostEntry } from '../../policy/hostList';
import { endpointOf } from '../../policy/urls';
import type { Session } from '../session';

/** Whether an address may serve the workspace's own code. Other sites are traced to their sources only on request. */
export function isDevelopmentUrl(session: Session, url: string): boolean {
  // Nobody is debugging the pages of a crawl or a quick action.
  if (session.isThrowaway) return false;
  const parsed = /^https?:/.test(url) ? URL.parse(url) : null;
  if (!parsed || session.roots().length === 0) return false;
  const endpoint = endpointOf(parsed);
  return (
    isLocalUrl(url) || (endpoint !== undefined && isListed(session.options.allowedHosts.map(parseHostEntry), endpoint))
  );
}
