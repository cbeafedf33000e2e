const COLOURS = ['blue', 'green', 'purple', 'orange', 'cyan', 'pink', 'yellow', 'red'] as const;

/** Two tabs that arrive together must not each start a group. */
let lastChange: Promise<unknown> = Promise.resolve();

/** Puts a tab in its window's group of this name, or with no name in none. */
export function groupTab(tabId: number, name: string | undefined): Promise<void> {
  const change = lastChange.then(() => (name === undefined ? chrome.tabs.ungroup(tabId) : join(tabId, name)));
  lastChange = Promise.allSettled([change]);
  return change;
}

async function join(tabId: number, title: string): Promise<void> {
  const { windowId } = await chrome.tabs.get(tabId);
  const groups = await chrome.tabGroups.query({ windowId });
  const existing = groups.find((group) => group.title === title);
  if (existing) {
    await chrome.tabs.group({ tabIds: tabId, groupId: existing.id });
    return;
  }
  const color = COLOURS.find((colour) => groups.every((group) => group.color !== colour)) ?? COLOURS[0];
  const groupId = await chrome.tabs.group({ tabIds: tabId, createProperties: { windowId } });
  await chrome.tabGroups.update(groupId, { title, color });
}
