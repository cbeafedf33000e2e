import { hostOf, SiteAccess } from '../browser/approvals/siteAccess';
import type { Tab } from '../browser/tab';
import { toNavigableUrl } from '../policy/urls';
import { TillerError } from '../protocol/errors';

/** The address that an input names, or else the tab's. Nothing is sent there, so it is not looked up. */
export function addressedUrl(tab: Tab, typed: string | undefined, inputName: string): URL {
  const url = typed === undefined ? new URL(tab.url) : toNavigableUrl(typed);
  tab.session.rules.check(url, tab);
  new SiteAccess(tab.session).requireOpen(hostOf(url.href));
  if (/^https?:$/.test(url.protocol)) return url;
  throw new TillerError(
    'invalid_input',
    `There is no site to apply this to. Navigate to one first, or give ${inputName}.`,
  );
}
