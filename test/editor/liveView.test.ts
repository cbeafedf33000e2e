import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { shootFailures } from '../support/shootFailures';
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

shootFailures((name) => editor.shoot(name));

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

  test('runs under a policy that refuses an inline script', async () => {
    const refused = editor.panel.locator('body').evaluate(
      (body) =>
        new Promise((resolve) => {
          document.addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective));
          body.append(Object.assign(document.createElement('script'), { textContent: 'void 0' }));
        }),
    );
    expect(await refused).toBe('script-src-elem');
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

  test.each([
    ['Dark Modern', 'vscode-dark'],
    ['Light Modern', 'vscode-light'],
  ])("fits a narrow panel with an agent's request in %s", async (theme, kind) => {
    const { panel, page, view, driver } = editor;
    const wide = page.viewportSize()!;
    await driver.call('setting', 'workbench.colorTheme', theme);
    await driver.call('command', 'workbench.action.closeSidebar');
    await driver.call('command', 'workbench.action.closeAuxiliaryBar');
    await panel.locator(`body.${kind}`).waitFor();
    await view.handBack();
    await editor.rest('browser_challenge', { action: 'handoff', reason: 'Please choose a berth, and name the crew.' });
    await view.button('Decline').waitFor();
    await driver.call('command', 'notifications.clearAll');
    await page.setViewportSize({ width: 400, height: 600 });
    await expect.poll(async () => (await view.canvas.boundingBox())!.width).toBeLessThan(360);
    await editor.shoot(`narrow-${kind}`);
    expect(await violationsIn(panel)).toEqual([]);
    expect(await panel.locator('.live-pane').evaluate((pane) => pane.scrollWidth - pane.clientWidth)).toBe(0);
    expect((await view.address.boundingBox())!.width).toBeGreaterThan(150);
    await view.takeOver();
    await page.setViewportSize(wide);
  });

  test('hands the keyboard on to a popup, but never takes it from the editor', async () => {
    const { panel, page, view, driver } = editor;
    const popup = site.page(
      '<title>Popup</title><script>setInterval(() => fetch("/end").then((r) => r.ok && close()), 100)</script>',
    );
    await view.enter(site.page(`<title>Opener</title><script>onclick = () => open('${popup}')</script>`));
    await says('Opener');
    await click(100, 100);
    await panel.locator('[aria-label^="Live page: Popup"]:focus').waitFor();

    await driver.call('command', 'workbench.action.quickOpen');
    const quickOpen = page.locator('.quick-input-box input:focus');
    await quickOpen.waitFor();
    site.route('/end', (_request, response) => response.end());
    await panel.getByLabel('Live page: Opener').waitFor();
    expect(await quickOpen.count()).toBe(1);
    await page.keyboard.press('Escape');
  });

  test('costs the browser no frames behind another editor tab, and is fresh when it is back', async () => {
    const { view, driver } = editor;
    const picturesMade = () => driver.call('countWrites', 'Page.screencastFrameAck', 1000);
    const moving = (colour: string) =>
      site.page(`<body style="background:${colour}"><p id="clock"></p>
        <script>setInterval(() => (clock.textContent = Date.now()), 30)</script>`);
    await view.handBack();
    await editor.rest('browser_navigate', { url: moving('lime') });
    await expect.poll(picturesMade).toBeGreaterThan(3);
    await driver.call('command', 'workbench.action.files.newUntitledFile');
    await expect.poll(picturesMade).toBe(0);
    await editor.rest('browser_navigate', { url: moving('blue') });
    expect(await picturesMade()).toBe(0);
    await editor.runCommand('Tiller: Show Live View');
    await expect.poll(() => view.colourAt(600, 400), { timeout: 60_000 }).toBe('b');
  });
});
