import { cp, mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchOffline } from '../browser.mjs';
import { runCodeServer } from '../runCodeServer.mjs';
import { median } from './measure.mjs';

const LOADS = 5;
const SLOW_MS = 120_000;

/**
 * The extension's activation time over several window loads. It needs `npm run package`. VS Code's list of running
 * extensions starts one clock for all that activate together, so its figure includes those that it loads first.
 */
export async function measureActivation() {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'tiller-activation-')));
  const project = join(folder, 'project');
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
      machineSettings: { 'tiller.port': 0, 'tiller.dataDir': join(folder, 'data') },
    });
    browser = await launchOffline();
    const page = await browser.newPage();
    page.setDefaultTimeout(SLOW_MS);
    const times = [];
    for (let load = 1; load <= LOADS; load++) times.push(await loadWindow(page, `${server.origin}/?folder=${project}`));
    const rowOf = (key) => {
      const loads = times.map((time) => time[key]);
      return { medianMs: median(loads), loads: loads.join(' ') };
    };
    return { 'Tiller: load and activate': rowOf('ownMs'), 'As listed, with those before it': rowOf('listedMs') };
  } finally {
    await browser?.close();
    await server?.stop();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Each load has an extension host of its own. */
async function loadWindow(page, url) {
  await page.goto(url);
  await page
    .locator('[id="tiller.tiller.status"]')
    .getByText(/^\s*Tiller$/)
    .waitFor();
  await runCommand(page, 'Developer: Show Running Extensions');
  const entry = page.locator('.runtime-extensions-editor .extension', { hasText: 'Tiller' });
  const text = await entry.locator('.activation-time').getByText(/\dms/).innerText();
  await runCommand(page, 'View: Close All Editors');
  await runCommand(page, 'Show Activation Marks');
  const own = await page
    .getByText(/^Tiller took \d+ ms$/)
    .first()
    .innerText();
  return { ownMs: Number(/\d+/.exec(own)[0]), listedMs: Number(/(\d+)ms/.exec(text)[1]) };
}

async function runCommand(page, title) {
  await page.keyboard.press('F1');
  await page.locator('.quick-input-box input').fill(`>${title}`);
  await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: title }).waitFor();
  await page.keyboard.press('Enter');
}
