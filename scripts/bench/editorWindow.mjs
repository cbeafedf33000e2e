import { cp, mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchOffline } from '../browser.mjs';
import { runCodeServer } from '../runCodeServer.mjs';

const SLOW_MS = 120_000;

/** Lends a window of code-server with tiller.vsix. Each `load` gives it a new extension host, and waits for Tiller. */
export async function withEditorWindow(use) {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'tiller-editor-')));
  const project = join(folder, 'project');
  const dataDir = join(folder, 'data');
  let server;
  let browser;
  try {
    await mkdir(project);
    await cp(new URL('marks', import.meta.url), join(folder, 'extensions/tiller-bench.marks-1.0.0'), {
      recursive: true,
    });
    server = await runCodeServer({
      folder,
      env: { ...process.env, XDG_CONFIG_HOME: join(folder, 'config') },
      userSettings: { 'security.workspace.trust.enabled': false },
      machineSettings: { 'tiller.port': 0, 'tiller.dataDir': dataDir },
    });
    browser = await launchOffline();
    const page = await browser.newPage();
    page.setDefaultTimeout(SLOW_MS);
    const load = async () => {
      await page.goto(`${server.origin}/?folder=${project}`);
      await page
        .locator('[id="tiller.tiller.status"]')
        .getByText(/^\s*Tiller$/)
        .waitFor();
    };
    return await use({ page, load, dataDir });
  } finally {
    await browser?.close();
    await server?.stop();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
