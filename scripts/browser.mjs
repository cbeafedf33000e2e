import { chromium } from 'playwright-core';
import { importSource } from './importSource.mjs';

const OFFLINE = ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];

const { findBrowser } = await importSource('src/sources/findBrowser.ts');
/** The one that Tiller would launch. */
export const BROWSER = await findBrowser(process.env.TILLER_EXECUTABLE_PATH);

/** Launches it under Playwright, with no name resolved but 127.0.0.1. */
export function launchOffline() {
  return chromium.launch({ executablePath: BROWSER, args: OFFLINE });
}
