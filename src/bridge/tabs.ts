import type { PersonsTab } from '../protocol/bridge';
import { Refusal } from './refusal';
import { isInScope, requireNewTabs } from './scope';
import { saveRun, state } from './state';

const REVIVAL_LIMIT_MS = 5000;
const POLL_MS = 50;

export interface KnownTab extends PersonsTab {
  tabId: number;
  isDiscarded: boolean;
}

/** The tabs in scope. No other is ever named to Tiller. */
export async function listTabs(): Promise<KnownTab[]> {
  const [targets, tabs, [focused]] = await Promise.all([
    chrome.debugger.getTargets(),
    chrome.tabs.query({}),
    chrome.tabs.query({ active: true, lastFocusedWindow: true }),
  ]);
  return tabs.flatMap(({ id: tabId = -1, title = '', url = '', active, discarded }) => {
    const targetId = targets.find((target) => target.tabId === tabId && target.type === 'page')?.id;
    if (targetId === undefined || !isInScope(tabId, url)) return [];
    const standing = { isInUse: active, isFocused: tabId === focused?.id, isGiven: state.pickedTabs.includes(tabId) };
    return [{ tabId, targetId, title, url, isDiscarded: discarded, ...standing }];
  });
}

export async function findTab(targetId: unknown): Promise<KnownTab> {
  const tab = (await listTabs()).find((known) => known.targetId === targetId);
  if (tab) return tab;
  throw new Refusal('not_found', 'There is no such tab. List the tabs with browser_page.');
}

/** Opens a blank tab behind the person's. */
export async function openTab(isIncognito: boolean): Promise<KnownTab | undefined> {
  requireNewTabs();
  const windows = await chrome.windows.getAll({ windowTypes: ['normal'] });
  const alike = windows.filter(({ incognito }) => incognito === isIncognito);
  const host = alike.find(({ focused }) => focused) ?? alike[0];
  const url = 'about:blank';
  const tab = host
    ? await chrome.tabs.create({ url, windowId: host.id, active: false })
    : (await chrome.windows.create({ url, incognito: isIncognito, focused: false }))?.tabs?.[0];
  return tab?.id === undefined ? undefined : claimTab(tab.id);
}

export async function claimTab(tabId: number): Promise<KnownTab | undefined> {
  await saveRun({ ownTabs: [...state.ownTabs, tabId] });
  return (await listTabs()).find((known) => known.tabId === tabId);
}

/** A discarded tab has no page to answer, and loses nothing by a reload. */
export async function revive({ tabId, isDiscarded }: KnownTab): Promise<void> {
  if (!isDiscarded) return;
  await chrome.tabs.reload(tabId);
  const deadline = Date.now() + REVIVAL_LIMIT_MS;
  while ((await chrome.tabs.get(tabId)).status !== 'complete' && Date.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** Discarding gives a tab a new id, and closing gives it none. */
export function followTabId(before: number, after: number | undefined): Promise<void> {
  const follow = (ids: number[]): number[] => ids.flatMap((id) => (id === before ? (after ?? []) : id));
  return saveRun({ pickedTabs: follow(state.pickedTabs), ownTabs: follow(state.ownTabs) });
}
