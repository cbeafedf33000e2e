import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, vi } from 'vitest';
import { readRecords } from '../../src/store/readRecords';
import { launchViewer, liveView, RESULTS } from '../support/viewer';
import { startCodeServer } from './codeServer';
import { startDriver } from './driver';

const SLOW_MS = 60_000;
const READY = /^\s*Tiller$/;

/** What a person sees and does in any window. */
function controlsOf(page: Page) {
  const row = (text: string) =>
    page
      .locator('.part.sidebar')
      .getByRole('treeitem')
      .filter({ has: page.locator('.label-name').getByText(text, { exact: true }) });
  const input = page.locator('.quick-input-box input');
  /** Picks from the open picker by the whole label, since one that was used lately is listed first. */
  const pick = async (label: string, prefix = '') => {
    // A webview that takes the focus in this moment swallows the text.
    const typed = () => input.fill(prefix + label).then(() => input.inputValue());
    await vi.waitUntil(async () => (await typed()) === prefix + label, SLOW_MS);
    // getByText would also match the highlighted part of a longer label.
    const entry = page.locator('.quick-input-list .label-name', { hasText: new RegExp(`^${label}$`) });
    await entry.first().click();
  };
  return {
    status: page.locator('[id="tiller.tiller.status"]'),
    toast: (text: string) => page.locator('.notification-toast', { hasText: text }),
    pick,
    async runCommand(title: string) {
      // The focus may be in a webview that is closing, where a key is lost.
      await page.locator('.part.statusbar').press('F1');
      await pick(title, '>');
    },
    /** A row of the side bar, by its label. */
    row,
    async rowAction(label: string, name: string) {
      const button = row(label).getByRole('button', { name });
      // A row can move from under the mouse while the tree is redrawn.
      const isOffered = async () => {
        await row(label).hover();
        return button.isVisible();
      };
      await expect.poll(isOffered, { timeout: SLOW_MS }).toBe(true);
      await button.click();
    },
  };
}

/** One editor window on a new workspace of one folder, `root`. The workspace is not trusted yet. */
export async function openWorkbench(workspaceSettings: object) {
  const driver = await startDriver();
  const [server, viewer] = await Promise.all([startCodeServer(driver.env), launchViewer()]);
  const root = join(server.folder, 'project');
  const workspaceFile = join(server.folder, 'project.code-workspace');
  await mkdir(root);
  await writeFile(workspaceFile, JSON.stringify({ folders: [{ path: root }], settings: workspaceSettings }));

  const permissions = ['clipboard-read', 'clipboard-write'];
  const context = await viewer.newContext({ viewport: { width: 1440, height: 810 }, permissions });
  context.setDefaultTimeout(SLOW_MS);
  const page = await context.newPage();
  const controls = controlsOf(page);
  const panel = page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  const record = () => readRecords(server.dataDir).sort((a, b) => b.writtenAt - a.writtenAt)[0];

  return {
    ...server,
    driver,
    page,
    root,
    workspaceFile,
    ...controls,
    panel,
    view: liveView(panel),
    record,
    /** Opens or reloads the window, and waits until Tiller is ready in it. */
    async load() {
      await Promise.all([driver.nextWindow(), page.goto(`${server.origin}/?workspace=${workspaceFile}`)]);
      await controls.status.getByText(READY).waitFor();
    },
    async openSecondWindow(folder: string) {
      const other = await context.newPage();
      const [call] = await Promise.all([driver.otherWindow(), other.goto(`${server.origin}/?folder=${folder}`)]);
      const itsControls = controlsOf(other);
      await itsControls.status.getByText(READY).waitFor();
      // Leaving the page tells the server that the window has closed, and has not just lost its connection.
      const close = () => other.goto('about:blank').then(() => other.close());
      return { ...itsControls, call, close };
    },
    /** A tool call as an agent outside the editor makes it. Gives the reply's text, or the error's. */
    async rest(tool: string, input: object = {}): Promise<string> {
      const { origin, agentToken } = record();
      const headers = { authorization: `Bearer ${agentToken}`, 'content-type': 'application/json' };
      const request = { method: 'POST', headers, body: JSON.stringify(input) };
      const { text, error } = await (await fetch(`${origin}/v1/tools/${tool}`, request)).json();
      return text ?? `${error.code}: ${error.message}`;
    },
    shoot: (name: string) => page.screenshot({ path: join(RESULTS, `editor-${name}.png`), animations: 'disabled' }),
    async close() {
      await viewer.close();
      driver.close();
      await server.close();
    },
  };
}
