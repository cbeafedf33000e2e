import { Extractor } from '../../browser/extract/extractor';
import { preloadPageScript } from '../../browser/pageDocument';
import type { Session } from '../../browser/session';
import type { Tab } from '../../browser/tab';

const PICTURES = ['svg', 'png', 'jpg', 'jpeg', 'gif', 'webp', 'woff2'];

/** An undrawn tab that does no more for a page than its text needs. */
export async function openLeanTab(session: Session): Promise<Tab> {
  const tab = await session.openUndrawnTab();
  // The traffic guard would refuse these too, but a refusal in the page's own process costs far less.
  const urlPatterns = PICTURES.map((ending) => ({ urlPattern: `*://*:*/*.${ending}`, block: true }));
  // With no window there is no popup blocker, and a popup would stop its opener.
  await tab.cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: 'window.open = () => null' });
  await preloadPageScript(tab.cdp, session.pageScript);
  await new Extractor(session.assetsDir).preloadIn(tab.cdp);
  // Nobody reads its bodies or its log. An older browser may refuse these, and is only slower for it.
  await Promise.allSettled([
    tab.cdp.send('Network.setBlockedURLs', { urlPatterns }),
    tab.cdp.send('Network.configureDurableMessages', {}),
    tab.cdp.send('Network.enable', { maxTotalBufferSize: 1, maxResourceBufferSize: 1 }),
    tab.cdp.send('Log.disable'),
    tab.cdp.send('Performance.disable'),
    tab.cdp.send('Runtime.disable'),
  ]);
  return tab;
}
