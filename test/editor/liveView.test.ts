import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { startSite } from '../support/site';
import { violationsIn } from '../ui/accessibility';
import { box } from '../ui/liveDashboard';
import { openWorkbench } from './workbench';

// The dashboard's tests cover each kind of input in depth. These check that a webview's sandbox lets each through.
let editor: Awaited<ReturnType<typeof openWorkbench>>;
let site: Awaited<ReturnType<typeof startSite>>;

const PAGE = `<title>Booking</title><body style="margin:0;background:#eef">
  <script>const say = (text) => (document.title = text)</script>
  <input aria-label="Name" value="first" ${box(20, 20)} oninput="say('Holds ' + value)">
  <select aria-label="Berth" ${box(20, 100)} onchange="say(value)"><option>North<option>South</select>
  <input type="file" ${box(20, 180)} onchange="files[0].text().then(say)">
  <button ${box(20, 260)} onclick="say('Hello ' + prompt('Who is coming?'))">Ask</button>
  <div draggable="true" ${box(20, 340)}>Card</div>
  <div ${box(400, 300, 200, 200)} ondragover="return false" ondrop="say('Dropped')">Bin</div>`;

const click = async (x: number, y: number) => editor.view.canvas.click(await editor.view.at(x, y));
const says = (title: string) => expect.poll(() => editor.view.currentTab.innerText()).toBe(title);

beforeAll(async () => {
  [site, editor] = await Promise.all([startSite(), openWorkbench({})]);
  await editor.presetSettings({ 'tiller.allowedHosts': ['127.0.0.1'] });
  await Promise.all([editor.load(), editor.page.getByRole('button', { name: /^No, I don't trust/ }).click()]);
  await editor.driver.call('command', 'workbench.action.closeAllEditors');
  await editor.rest('browser_navigate', { url: site.page(PAGE) });
  await editor.runCommand('Tiller: Show Live View');
  await editor.view.takeOver();
}, 240_000);

beforeEach(({ onTestFailed, task }) => {
  onTestFailed(async () => void (await editor.shoot(`failed-${task.id}`)));
});

afterAll(async () => {
  await editor?.close();
  site.close();
});

describe("the editor's live view", { timeout: 120_000 }, () => {
  test('carries the clipboard both ways, and composed text', async () => {
    const { page } = editor;
    await click(150, 40);
    await page.keyboard.press('Control+a');
    await page.keyboard.press('Control+c');
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('first');
    await page.evaluate(() => navigator.clipboard.writeText('second'));
    await page.keyboard.press('Control+v');
    await says('Holds second');
    const inputMethod = await page.context().newCDPSession(page);
    await inputMethod.send('Input.imeSetComposition', { text: 'に', selectionStart: 1, selectionEnd: 1 });
    await says('Holds secondに');
    await page.keyboard.insertText('日');
    await says('Holds second日');
  });

  test("answers a file chooser with the person's file", async () => {
    const [chooser] = await Promise.all([editor.page.waitForEvent('filechooser'), click(50, 190)]);
    await chooser.setFiles({ name: 'crew.txt', mimeType: 'text/plain', buffer: Buffer.from('Crew list') });
    await says('Crew list');
  });

  test('drags and drops', async () => {
    const { view } = editor;
    await view.canvas.dragTo(view.canvas, {
      sourcePosition: (await view.at(100, 350)).position,
      targetPosition: (await view.at(500, 400)).position,
      steps: 5,
    });
    await says('Dropped');
  });

  test.each([
    ['Dark Modern', 'vscode-dark', 'South'],
    ['Light Modern', 'vscode-light', 'North'],
    ['Default High Contrast', 'vscode-high-contrast', 'South'],
  ])('shows a list and a dialog accessibly in %s', async (theme, kind, berth) => {
    const { panel, page } = editor;
    await editor.driver.call('setting', 'workbench.colorTheme', theme);
    await panel.locator(`body.${kind}`).waitFor();
    await click(100, 120);
    const list = panel.getByRole('listbox', { name: 'Berth' });
    await list.waitFor();
    expect(await violationsIn(panel)).toEqual([]);
    await editor.shoot(`list-${kind}`);
    await list.getByText(berth).click();
    await says(berth);

    await click(100, 280);
    await panel.getByRole('alertdialog').waitFor();
    expect(await violationsIn(panel)).toEqual([]);
    await editor.shoot(`dialog-${kind}`);
    await page.keyboard.type('Ada\n');
    await says('Hello Ada');
  });
});
