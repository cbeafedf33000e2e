import type { Attachments } from './attachments';
import { mayOpenTabs, mayShow } from './scope';
import { claimTab } from './tabs';

/** By window, the tab that is in front and the one that was before it. */
const fronts = new Map<number, { now: number; before: number | undefined }>();

export function noteFront({ windowId, tabId }: { windowId: number; tabId: number }): void {
  fronts.set(windowId, { now: tabId, before: fronts.get(windowId)?.now });
}

export async function noteAllFronts(): Promise<void> {
  for (const { windowId, id } of await chrome.tabs.query({ active: true })) {
    if (id !== undefined && !fronts.has(windowId)) noteFront({ windowId, tabId: id });
  }
}

/** A tab that an agent's tab opens is the agent's too, where the scope allows new tabs. */
export async function adoptPopup(
  attachments: Attachments,
  { sourceTabId, tabId, url }: { sourceTabId: number; tabId: number; url: string },
): Promise<void> {
  const opener = attachments.ofTab(sourceTabId);
  if (!opener || !mayOpenTabs() || !mayShow(url)) return;
  const tab = await claimTab(tabId);
  if (tab) await attachments.attach(tab, opener.targetId);
  // It has come to the front, which is right only if the person was looking at its opener.
  const before = [...fronts.values()].find(({ now }) => now === tabId)?.before;
  if (before !== undefined && before !== sourceTabId) await chrome.tabs.update(before, { active: true });
}
