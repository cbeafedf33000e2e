import { isListed } from './allowlist';
import { Refusal } from './refusal';
import { state } from './state';

const WIDEN = "Ask the person to change the scope in the bridge's popup.";

/** Whether a tab in scope may show this address. The browser's own pages and this extension's never are. */
export function mayShow(address: string): boolean {
  const url = address.replace(/^blob:/, '');
  if (/^(about:(blank|srcdoc)([?#]|$)|chrome-error:|$)/.test(url)) return true;
  return state.scope === 'allowlist' ? isListed(state.allowlist, url) : /^https?:/.test(url);
}

export function isInScope(tabId: number, url: string): boolean {
  if (state.isStopped || !mayShow(url)) return false;
  if (state.scope === 'picked') return state.pickedTabs.includes(tabId);
  // A blank tab of the person's may have been written by any site.
  return /^(blob:)?https?:/.test(url) || state.ownTabs.includes(tabId);
}

export function requireShowable(url: string): void {
  if (mayShow(url)) return;
  throw new Refusal('blocked_by_policy', `That address is outside the bridge's scope. ${WIDEN}`);
}

export function mayOpenTabs(): boolean {
  return !state.isStopped && state.scope !== 'picked';
}

export function requireRunning(): void {
  if (!state.isStopped) return;
  throw new Refusal('stopped', 'The person has stopped the bridge in their browser. Tell them, and wait.');
}

export function requireNewTabs(): void {
  if (mayOpenTabs()) return;
  const cause = 'The bridge is limited to the tabs that the person picks, and this needs a new tab.';
  throw new Refusal('blocked_by_policy', `${cause} browser_page lists the picked ones. ${WIDEN}`);
}
