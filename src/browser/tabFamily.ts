import type { Tab } from './tab';

/** One opened the other, and their scripts can reach each other. So what stops one may stop both. */
export function areLinked(a: Tab, b: Tab): boolean {
  return (a.reachesOpener && a.opener === b) || (b.reachesOpener && b.opener === a);
}

/** The tab, and every tab whose script can reach into it. */
export function familyOf(tab: Tab): Set<Tab> {
  const family = new Set([tab]);
  for (const member of family) {
    for (const other of tab.session.tabs) {
      if (areLinked(member, other)) family.add(other);
    }
  }
  return family;
}
