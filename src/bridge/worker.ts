import { Attachments } from './attachments';
import { callBrowser } from './browserMethods';
import { Link } from './link';
import { adoptPopup, noteAllFronts, noteFront } from './popups';
import { Refusal } from './refusal';
import { loadState, onStateChange, revoke, saveRun, state } from './state';
import type { Params } from './tabMethods';
import { followTabId } from './tabs';

const SERVER_ERROR = -32000;
const SCOPE_KEYS = ['scope', 'allowlist', 'pickedTabs', 'isStopped'];
/** The shortest that a packed extension may ask for. */
const WAKE_MINUTES = 0.5;

interface Call {
  id: number;
  method: string;
  params?: Params;
  sessionId?: string;
}

const emit = (method: string, params: unknown, sessionId?: string): void => link.send({ method, params, sessionId });
const attachments = new Attachments(emit);
const link: Link = new Link({
  // Only a Tiller that has proved itself is heard.
  onMessage: (text) => void answer(JSON.parse(text) as Call),
  reset: () => attachments.detachAll(),
});

async function answer({ id, method, params = {}, sessionId }: Call): Promise<void> {
  try {
    const calling = sessionId ? attachments.call(sessionId, method, params) : callBrowser(attachments, method, params);
    link.send({ id, result: (await calling) ?? {} });
  } catch (error) {
    const refusal = error instanceof Refusal ? error.code : undefined;
    link.send({ id, error: { code: SERVER_ERROR, message: reasonOf(error), refusal } });
  }
}

/** `chrome.debugger` gives a CDP error as JSON in its own message. */
function reasonOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.startsWith('{"') ? (JSON.parse(message) as { message: string }).message : message;
}

function showBadge(): void {
  const text = state.isStopped ? 'stop' : state.tabsInUse > 0 ? String(state.tabsInUse) : '';
  void chrome.action.setBadgeText({ text });
}

async function start(): Promise<void> {
  await loadState();
  await saveRun({ isConnected: false });
  await Promise.all([attachments.detachAll(), noteAllFronts()]);
  await chrome.alarms.create('reconnect', { periodInMinutes: WAKE_MINUTES });
}

// Listeners are added at once, since only such a one wakes a worker that has stopped.
const started = start();
const connect = (): void => void started.then(() => link.connect());
connect();
chrome.alarms.onAlarm.addListener(connect);
chrome.runtime.onStartup.addListener(connect);

onStateChange((keys) => {
  showBadge();
  if (keys.some((key) => SCOPE_KEYS.includes(key))) void attachments.review();
  if (!keys.includes('pairingCode') && !keys.includes('profileName')) return;
  link.drop('');
  connect();
});

chrome.debugger.onEvent.addListener((source, method, params) => attachments.hear(source, method, params));
chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
  const attachment = attachments.ofTab(tabId);
  if (attachment) attachments.forget(attachment);
  if (reason === 'canceled_by_user') void revoke();
});

chrome.tabs.onActivated.addListener(noteFront);
chrome.tabs.onReplaced.addListener((added, removed) => void started.then(() => followTabId(removed, added)));
chrome.tabs.onRemoved.addListener((tabId) => void started.then(() => followTabId(tabId, undefined)));
chrome.tabs.onUpdated.addListener((tabId, { url }) => {
  if (url !== undefined && attachments.ofTab(tabId)) void attachments.review();
});
chrome.webNavigation.onCreatedNavigationTarget.addListener((details) => {
  // A popup may close before it has been attached.
  void Promise.allSettled([adoptPopup(attachments, details)]);
});
