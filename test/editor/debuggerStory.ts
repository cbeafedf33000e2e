import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createServer, type ViteDevServer } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { clearWindow, editor } from './shopWindow';

let vite: ViteDevServer;
let source: string;

const PAGE = `<title>Tally \${command:workbench.action.closeWindow}</title>
  <button style="width: 300px; height: 200px">Count</button><output>None</output>
  <script type="module" src="/src/tally.ts"></script>`;

// The types move the served lines away from the written ones.
const TALLY = `interface Tally {
  count: number;
}
const tally: Tally = { count: 0 };

function countOne(): void {
  tally.count += 1;
  document.querySelector('output')!.value = 'Counted ' + tally.count;
}
document.querySelector('button')!.onclick = countOne;
`;

const command = (id: string) => editor.driver.call('command', id);
const stoppedAt = () => editor.driver.call('stoppedAt').catch(() => null);
const clickCount = () => editor.rest('browser_act', { steps: [{ action: 'click', text: 'Count' }] });
const SLOW = { timeout: 60_000 };

export function debuggerStory() {
  beforeAll(async () => {
    const root = join(editor.root, 'apps/web');
    source = join(root, 'src/tally.ts');
    await mkdir(join(root, 'src'), { recursive: true });
    await Promise.all([writeFile(join(root, 'index.html'), PAGE), writeFile(source, TALLY)]);
    vite = await createServer({ root, configFile: false, logLevel: 'silent', server: { host: '127.0.0.1', port: 0 } });
    await vite.listen();
    await clearWindow();
  });

  afterAll(() => vite?.close());

  test("an agent's click stops at a breakpoint in the workspace, and its call says so", async () => {
    const url = vite.resolvedUrls!.local[0];
    await editor.rest('browser_navigate', { url });
    await editor.rest('browser_page', { action: 'open', url });
    await editor.runCommand('Tiller: Show Live View');
    await editor.view.currentTab.getByText('Tally').waitFor();
    await editor.driver.call('addBreakpoint', source, 7);
    await editor.runCommand('Tiller: Debug This Page');

    // Clicks before the debugger has attached just count.
    await expect
      .poll(clickCount, SLOW)
      .toMatch(/^paused: Tab t2 is paused in a debugger, in countOne\(\)[^]*not repeat/);
    await expect.poll(stoppedAt, SLOW).toBe(`${source}:7`);
    expect(await editor.rest('browser_snapshot')).toMatch(/^paused: /);
    expect(await editor.rest('browser_inspect', { kind: 'network' })).toContain('/src/tally.ts');
  }, 120_000);

  test('another tab on the same address is not debugged', async () => {
    const steps = [{ action: 'click', text: 'Count' }];
    expect(await editor.rest('browser_act', { tab: 't1', steps })).toContain('Counted 1');
  });

  test('the agent goes on once the person continues', async () => {
    await command('workbench.action.debug.continue');
    await expect.poll(() => editor.rest('browser_snapshot')).toContain('Counted');
  });

  test("the person's own click in the panel stops there too, and stopping the debugger frees the page", async () => {
    await editor.runCommand('Tiller: Show Live View');
    await editor.view.takeOver();
    await editor.view.canvas.click(await editor.view.at(100, 100));
    await expect.poll(stoppedAt, SLOW).toBe(`${source}:7`);
    await editor.runCommand('Tiller: Show Live View');
    await command('workbench.action.moveEditorToRightGroup');
    await editor.panel.getByText('Paused in the debugger').waitFor();
    await editor.shoot('breakpoint');

    await command('workbench.action.debug.disconnect');
    await editor.panel.getByText('Paused in the debugger').waitFor({ state: 'detached' });
    await editor.view.handBack();
    await expect.poll(() => editor.rest('browser_snapshot')).toContain('Counted');
  }, 120_000);
}
