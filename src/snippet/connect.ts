import { setTimeout as delay } from 'node:timers/promises';
import { chromium, type BrowserContext, type ConnectOverCDPTransport, type Page } from 'playwright-core';
import { hear, tell } from './parent';

const PAGE_LIMIT_MS = 5000;
const POLL_MS = 20;

const targetIds = new WeakMap<Page, Promise<string>>();

/** The session's own context, reached through the runtime's hub. */
export async function connect(): Promise<BrowserContext> {
  const transport: ConnectOverCDPTransport = {
    send: (message) => tell({ kind: 'cdp', text: JSON.stringify(message) }),
    close: () => process.exit(0),
  };
  hear('cdp', ({ text }) => transport.onmessage?.(JSON.parse(text) as object));
  const [context] = (await chromium.connectOverCDP(transport, { noDefaults: true })).contexts();
  if (context) return context;
  throw new Error('The browser has no context.');
}

export function targetIdOf(page: Page): Promise<string> {
  const ask = async (): Promise<string> => {
    const cdp = await page.context().newCDPSession(page);
    const { targetInfo } = await cdp.send('Target.getTargetInfo');
    await cdp.detach();
    return targetInfo.targetId;
  };
  const targetId = targetIds.get(page) ?? ask();
  targetIds.set(page, targetId);
  return targetId;
}

/** Playwright learns of a new tab a moment after the runtime does. */
export async function pageOf(context: BrowserContext, targetId: string): Promise<Page> {
  for (const deadline = Date.now() + PAGE_LIMIT_MS; Date.now() < deadline;) {
    for (const page of context.pages()) {
      if ((await targetIdOf(page).catch(() => undefined)) === targetId) return page;
    }
    await delay(POLL_MS);
  }
  throw new Error('Playwright cannot reach this tab. Open another.');
}
