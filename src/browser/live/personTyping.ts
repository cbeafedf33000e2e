import type { Tab } from '../tab';

const typedIn = new WeakSet<Tab>();

export function notePersonTyping(tab: Tab): void {
  typedIn.add(tab);
}

/** From then on, the tab's pages and popups may repeat what the person typed, in any form. */
export function hasPersonTyped(tab: Tab): boolean {
  return typedIn.has(tab) || (tab.opener !== undefined && hasPersonTyped(tab.opener));
}
