import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readRecords } from '../../src/store/readRecords';
import { launchViewer, liveView, RESULTS } from '../support/viewer';
import { startCodeServer } from './codeServer';
import { startDriver } from './driver';

const SLOW_MS = 60_000;

/** One editor window on a new workspace of one folder, `root`. The workspace is not trusted yet. */
export async function openWorkbench(workspaceSettings: object) {
  const driver = await startDriver();
  const [server, viewer] = await Promise.all([startCodeServer(driver.env), launchViewer()]);
  const root = join(server.folder, 'project');
  const workspaceFile = join(server.folder, 'project.code-workspace');
  await mkdir(root);
  await writeFile(workspaceFile, JSON.stringify({ folders: [{ path: root }], settings: workspaceSettings }));

  const page = await viewer.newPage({ viewport: { width: 1440, height: 810 } });
  page.setDefaultTimeout(SLOW_MS);
  const status = page.locator('[id="tiller.tiller.status"]');
  const panel = page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  const record = async () => (await readRecords(server.dataDir)).sort((a, b) => b.writtenAt - a.writtenAt)[0];

  return {
    ...server,
    driver,
    page,
    root,
    workspaceFile,
    status,
    panel,
    view: liveView(panel),
    record,
    /** Opens or reloads the window, and waits until Tiller is ready in it. */
    async load() {
      await Promise.all([driver.nextWindow(), page.goto(`${server.origin}/?workspace=${workspaceFile}`)]);
      await status.getByText(/^\s*Tiller$/).waitFor();
    },
    async runCommand(title: string) {
      await page.keyboard.press('F1');
      await page.locator('.quick-input-box input').fill(`>${title}`);
      await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: title }).waitFor();
      await page.keyboard.press('Enter');
    },
    toast: (text: string) => page.locator('.notification-toast', { hasText: text }),
    /** A tool call as an agent outside the editor makes it. Gives the reply's text, or the error's. */
    async rest(tool: string, input: object = {}): Promise<string> {
      const { origin, agentToken } = await record();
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
