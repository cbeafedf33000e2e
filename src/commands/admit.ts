import type { Permissions } from '../browser/actions/step';
import { hostOf } from '../browser/approvals/siteAccess';
import { toNavigableUrl } from '../policy/urls';
import { resolveInRoots } from '../store/roots';
import type { Call, Services, TabAddress, TabCall } from './command';

/** Where an address is to be opened. */
interface Place extends TabAddress {
  isNewTab?: boolean;
}

/** Reads an address as a person would type it, and refuses one that policy does not allow. */
export async function admitUrl(call: Call & Partial<TabCall>, typed: string, place?: Place): Promise<URL> {
  const url = toNavigableUrl(typed);
  const refusal = call.access.refusalOf(call.caller, url);
  if (refusal) throw refusal;
  call.turn?.guard?.access.requireOpen(hostOf(url.href));
  // The gate looks the name up, which a denied name must not come to.
  if (call.turn) call.turn.tab.session.rules.check(url, call.turn.tab);
  else if (place) checkAt(call, place, url);
  const { caller, signal, sessions } = call;
  await call.gate.admitNavigation(url, { caller, signal, beforeAsking: () => sessions.checkFirstStart() });
  return url;
}

/** It starts no browser: one that is still to come has no rules of its own. */
function checkAt({ sessions, caller }: Call, place: Place, url: URL): void {
  const session = place.session ? sessions.get(caller, place.session) : sessions.selected(caller);
  const tab = place.tab ? session?.tab(place.tab) : session?.currentTab(caller);
  session?.rules.check(url, place.isNewTab ? undefined : tab);
}

/** The real path of a file inside the roots. */
export function admitPath({ host, options }: Services, given: string, purpose: 'read' | 'write'): Promise<string> {
  return resolveInRoots(given, host.roots(), options, purpose);
}

/** What the steps of this call may reach. */
export function permissionsOf(call: Call & Partial<TabCall>): Permissions {
  return {
    admitFile: (path) => admitPath(call, path, 'read'),
    admitUrl: (url) => admitUrl(call, url),
    vault: call.host.vault,
  };
}
