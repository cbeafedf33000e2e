export type Scope = 'picked' | 'allowlist' | 'browser';

/** Kept over restarts of the browser. */
export interface Settings {
  version: 1;
  instanceId: string;
  pairingCode: string;
  profileName: string;
  scope: Scope;
  allowlist: string[];
  isStopped: boolean;
}

/** Kept over restarts of the worker. */
export interface Run {
  pickedTabs: number[];
  /** The tabs that agents opened. */
  ownTabs: number[];
  isConnected: boolean;
  /** Why it is not connected, if that is known. */
  trouble: string;
  tabsInUse: number;
}

const DEFAULT_SETTINGS: Settings = {
  version: 1,
  instanceId: '',
  pairingCode: '',
  profileName: '',
  scope: 'picked',
  allowlist: [],
  isStopped: false,
};
const EMPTY_RUN: Run = { pickedTabs: [], ownTabs: [], isConnected: false, trouble: '', tabsInUse: 0 };

/** What the worker and the popup share. Each has a copy, which follows the browser's storage. */
export const state: Settings & Run = { ...DEFAULT_SETTINGS, ...EMPTY_RUN };

export async function loadState(): Promise<void> {
  const [settings, run] = await Promise.all([chrome.storage.local.get(), chrome.storage.session.get()]);
  Object.assign(state, settings, run);
}

export function onStateChange(listener: (changedKeys: string[]) => void): void {
  chrome.storage.onChanged.addListener((changes) => {
    for (const [key, { newValue }] of Object.entries(changes)) Object.assign(state, { [key]: newValue });
    listener(Object.keys(changes));
  });
}

export function saveSettings(change: Partial<Settings>): Promise<void> {
  Object.assign(state, change);
  return chrome.storage.local.set({ version: DEFAULT_SETTINGS.version, ...change });
}

export function saveRun(change: Partial<Run>): Promise<void> {
  Object.assign(state, change);
  return chrome.storage.session.set(change);
}

/** Takes every tab from the agents, until the person resumes. */
export async function revoke(): Promise<void> {
  await Promise.all([saveSettings({ isStopped: true }), saveRun({ pickedTabs: [] })]);
}
