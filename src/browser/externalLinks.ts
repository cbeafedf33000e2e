import type { CdpSession } from '../cdp/cdpSession';
import { worldNameAt } from './pageDocument';

/** Each further world would slow every page's start. */
const WORLD = worldNameAt(0);
const BINDING = 'tillerExternalLink';

/**
 * Chromium hands `mailto:` to a program on this machine. For `tel:` and the like it asks in a dialog that no call can
 * answer, and the tab takes no input from then on. So such a navigation is cancelled before it leaves the page.
 */
const GUARD = `
  const isExternal = (url) => !/^(https?|about|blob|data|javascript|file|chrome[\\w-]*):/.test(url);
  const refuse = (event, url) => {
    if (!isExternal(url) || !event.cancelable || event.defaultPrevented) return;
    event.preventDefault();
    globalThis.${BINDING}?.(url);
  };
  navigation?.addEventListener('navigate', (event) => refuse(event, event.destination.url));
  // A link that opens a new tab, or that is in a sandboxed frame, fires no navigate event here.
  addEventListener('click', (event) => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (link?.protocol.length > 1) refuse(event, link.href);
  });
`;

/** Keeps one process's frames from opening other programs, and tells of each address that they tried. */
export function guardExternalLinks(cdp: CdpSession, onRefused: (url: string) => void): Promise<unknown>[] {
  cdp.on('Runtime.bindingCalled', ({ name, payload }) => {
    if (name === BINDING) onRefused(payload);
  });
  return [
    cdp.send('Runtime.addBinding', { name: BINDING, executionContextName: WORLD }),
    cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: `{${GUARD}}`, worldName: WORLD }),
  ];
}
