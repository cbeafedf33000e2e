// Draws media/icon.png from media/tiller.svg, because the marketplace takes no SVG. Run it when the SVG changes.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { launchOffline } from './browser.mjs';
import { PROJECT_DIR } from './run.mjs';

const SIDE = 256;
const STYLE = `
  body { margin: 0; height: ${SIDE}px; display: grid; place-items: center }
  div { position: absolute; inset: 0; border-radius: 22%; background: #12365f }
  svg { position: relative; width: 76%; stroke: white; stroke-width: 1 }`;

const browser = await launchOffline();
try {
  const page = await browser.newPage({ viewport: { width: SIDE, height: SIDE } });
  const svg = await readFile(join(PROJECT_DIR, 'media/tiller.svg'), 'utf8');
  await page.setContent(`<style>${STYLE}</style><div></div>${svg}`);
  await page.screenshot({ path: join(PROJECT_DIR, 'media/icon.png'), omitBackground: true });
} finally {
  await browser.close();
}
