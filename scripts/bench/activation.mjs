import { withEditorWindow } from './editorWindow.mjs';
import { median } from './measure.mjs';

const LOADS = 5;

/**
 * The extension's activation time over several window loads. It needs `npm run package`. VS Code's list of running
 * extensions starts one clock for all that activate together, so its figure includes those that it loads first.
 */
export function measureActivation() {
  return withEditorWindow(async ({ page, load }) => {
    const times = [];
    while (times.length < LOADS) {
      await load();
      times.push(await readTimes(page));
    }
    const rowOf = (key) => {
      const loads = times.map((time) => time[key]);
      return { medianMs: median(loads), loads: loads.join(' ') };
    };
    return { 'Tiller: load and activate': rowOf('ownMs'), 'As listed, with those before it': rowOf('listedMs') };
  });
}

async function readTimes(page) {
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
