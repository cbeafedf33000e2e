import { BRIDGE_METHODS } from '../protocol/bridge';
import type { Attachments } from './attachments';
import { groupTab } from './groups';
import { Refusal } from './refusal';
import { requireNewTabs, requireRunning } from './scope';
import { state } from './state';
import type { Params } from './tabMethods';
import { findTab, listTabs, openTab } from './tabs';

const INCOGNITO = 'incognito';
/** An extension needs none of these. They are answered, so that Tiller can treat this as any browser. */
const NEEDLESS = /^Target\.(setAutoAttach|setDiscoverTargets|disposeBrowserContext)$/;

/** The few calls to the browser itself, of which `chrome.debugger` has none. */
export async function callBrowser(attachments: Attachments, method: string, params: Params): Promise<unknown> {
  if (method === BRIDGE_METHODS.heartbeat || NEEDLESS.test(method)) return {};
  requireRunning();
  switch (method) {
    case BRIDGE_METHODS.listTabs:
      return { tabs: await listTabs() };
    case BRIDGE_METHODS.groupTab:
      await groupTab((await findTab(params.targetId)).tabId, typeof params.name === 'string' ? params.name : undefined);
      return {};
    case 'Target.createBrowserContext':
      requireNewTabs();
      if (await chrome.extension.isAllowedIncognitoAccess()) return { browserContextId: INCOGNITO };
      throw new Refusal(
        'unsupported',
        'The bridge is not allowed in Incognito. The person can allow it in its details.',
      );
    case 'Target.createTarget':
      return { targetId: (await openTab(params.browserContextId === INCOGNITO))?.targetId };
    case 'Target.attachToTarget':
      return { sessionId: await attachments.attach(await findTab(params.targetId)) };
    case 'Target.detachFromTarget':
      await attachments.detach(String(params.sessionId));
      return {};
    case 'Target.closeTarget':
      return closeOwnTab(params.targetId);
    default:
      throw new Refusal('unsupported', `The bridge does not offer ${method}.`);
  }
}

async function closeOwnTab(targetId: unknown): Promise<unknown> {
  const { tabId } = await findTab(targetId);
  if (!state.ownTabs.includes(tabId)) throw new Refusal('blocked_by_policy', "That tab is the person's to close.");
  await chrome.tabs.remove(tabId);
  return { success: true };
}
