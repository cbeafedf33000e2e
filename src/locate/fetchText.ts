import type { Tab } from '../browser/tab';
import { ignoreCdpError } from '../cdp/cdpSession';
import { within } from '../protocol/within';

export const MAX_TEXT_BYTES = 32 * 1024 * 1024;
const MAX_FETCH_MS = 10_000;

/**
 * Fetches through the browser, so under the session's egress policy, and unseen by the page and its network log.
 * Undefined if that fails, or passes the limits of size and time.
 */
export async function fetchText(tab: Tab, url: URL, includeCredentials: boolean): Promise<string | undefined> {
  if (url.protocol !== 'http:' && url.protocol !== 'https:') return undefined;
  const { browser, rules } = tab.session;
  if (!browser.capabilities.has('proxy') && (await rules.refusalOfRequest(url.href))) return undefined;
  const load = async (): Promise<string | undefined> => {
    const request = { frameId: tab.targetId, url: url.href, options: { disableCache: true, includeCredentials } };
    const { resource } = await tab.cdp.send('Network.loadNetworkResource', request);
    return resource.success && resource.stream ? readText(tab, resource.stream) : undefined;
  };
  return within(MAX_FETCH_MS, load().catch(ignoreCdpError));
}

async function readText({ cdp }: Tab, handle: string): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  try {
    for (let size = 0; size <= MAX_TEXT_BYTES;) {
      const { data, base64Encoded, eof } = await cdp.send('IO.read', { handle });
      const chunk = Buffer.from(data, base64Encoded ? 'base64' : 'utf8');
      chunks.push(chunk);
      size += chunk.length;
      if (eof && size <= MAX_TEXT_BYTES) return Buffer.concat(chunks).toString();
    }
    return undefined;
  } finally {
    void cdp.send('IO.close', { handle }).catch(ignoreCdpError);
  }
}
