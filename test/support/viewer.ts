import { join } from 'node:path';
import { chromium, type FrameLocator, type Page } from 'playwright-core';
import { DISABLED_FEATURES } from '../../src/sources/chromiumArgs';
import { findBrowser } from '../../src/sources/findBrowser';

export const RESULTS = join(import.meta.dirname, '../../test-results');

/** Chromium reads only the last list of features, so these of Playwright's own are named again. */
const PLAYWRIGHTS = ['DestroyProfileOnBrowserClose', 'HttpsUpgrades', 'PaintHolding', 'ThirdPartyStoragePartitioning'];

/** For a Chromium that Playwright launches: it reaches only loopback, and starts no renderer for its own windows. */
export async function launchOptions() {
  const args = [
    '--disable-background-networking',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
    `--disable-features=${[...DISABLED_FEATURES, ...PLAYWRIGHTS].join(',')}`,
  ];
  return { executablePath: await findBrowser(process.env.TILLER_EXECUTABLE_PATH), args };
}

/** The person's own browser, in which they look at the dashboard or the editor. */
export async function launchViewer() {
  return chromium.launch(await launchOptions());
}

/** The live view as a person meets it, in the dashboard or in the editor's panel. */
export function liveView(root: Page | FrameLocator) {
  const canvas = root.locator('canvas');
  const address = root.getByRole('textbox', { name: 'Address' });
  return {
    canvas,
    address,
    alert: root.getByRole('alert'),
    tabs: root.getByRole('list', { name: 'Tabs' }).getByRole('listitem'),
    currentTab: root.locator('[aria-current="true"]'),
    button: (name: string) => root.getByRole('button', { name, exact: true }),
    /** Takes the tab on show from its agent. Until then the page gets no input; after it, the agent's calls are refused. */
    async takeOver() {
      await root.getByRole('button', { name: 'Take Over', exact: true }).click();
      await root.getByRole('button', { name: 'Hand Back', exact: true }).waitFor();
    },
    async handBack() {
      await root.getByRole('button', { name: 'Hand Back', exact: true }).click();
      await root.getByRole('button', { name: 'Take Over', exact: true }).waitFor();
    },
    async enter(url: string) {
      await address.fill(url);
      await address.press('Enter');
    },
    /** The strong channels of the picture at a point of the page: "r" is red, "rgb" white and "" black. */
    colourAt: (x: number, y: number) =>
      canvas.evaluate(
        (element: HTMLCanvasElement, [left, top]) => {
          const scale = element.width / Number(getComputedStyle(element).getPropertyValue('--page-width'));
          const { data } = element.getContext('2d')!.getImageData(left * scale, top * scale, 1, 1);
          return [...'rgb'].filter((_name, index) => data[index] > 128).join('');
        },
        [x, y],
      ),
    /** Where a point of the page is on the canvas, which is scaled to fit. */
    async at(x: number, y: number) {
      await canvas.waitFor();
      const scale = await canvas.evaluate(
        (element) =>
          element.getBoundingClientRect().width / Number(getComputedStyle(element).getPropertyValue('--page-width')),
      );
      return { position: { x: x * scale, y: y * scale } };
    },
  };
}
