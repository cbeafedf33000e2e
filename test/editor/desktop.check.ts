// Run by "npm run test:desktop", not by "npm test": it downloads VS Code and needs a display.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { downloadAndUnzipVSCode, runTests, runVSCodeCommand } from '@vscode/test-electron';
import { expect, onTestFinished, test } from 'vitest';
import { cliEnv } from '../support/tillerProcess';
import { DRIVER_EXTENSION, startDriver, VSIX } from './driver';
import { addAndCompleteTodos, serveTodoMvc } from './todoMvc';

test('desktop VS Code adds and completes todos through its own MCP client', async () => {
  const vscodeExecutablePath = await downloadAndUnzipVSCode();
  const folder = await mkdtemp(join(tmpdir(), 'tiller-desktop-'));
  const [driver, site] = await Promise.all([startDriver(), serveTodoMvc()]);
  onTestFinished(async () => {
    driver.close();
    site.close();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  const profile = [`--user-data-dir=${join(folder, 'user')}`, `--extensions-dir=${join(folder, 'extensions')}`];
  await runVSCodeCommand([...profile, '--install-extension', VSIX]);
  const connected = driver.nextWindow();
  const editor = runTests({
    vscodeExecutablePath,
    extensionDevelopmentPath: DRIVER_EXTENSION,
    extensionTestsPath: join(DRIVER_EXTENSION, 'untilFinished.cjs'),
    extensionTestsEnv: { ...cliEnv(join(folder, 'data')), ...driver.env, TILLER_ALLOWED_HOSTS: '127.0.0.1' },
    launchArgs: profile,
  });
  await Promise.race([connected, editor]);

  await driver.call('command', 'tiller.showBrowser');
  const toolsOnceStarted = () => driver.startMcp().then(() => driver.call('toolNames'));
  await expect.poll(toolsOnceStarted, { timeout: 60_000 }).toContain('mcp_tiller_browser_navigate');
  await driver.tool('browser_navigate', { url: site.url });
  await addAndCompleteTodos(driver);
  driver.close();
  expect(await editor).toBe(0);
});
