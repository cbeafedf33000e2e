import { cp, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runCodeServer } from '../../scripts/runCodeServer.mjs';
import { cliEnv } from '../support/tillerProcess';
import { DRIVER_EXTENSION } from './driver';

const USER_SETTINGS = {
  'chat.tools.global.autoApprove': true,
  // Git and animations only cost a window processor time.
  'git.enabled': false,
  'workbench.reduceMotion': 'on',
  'security.workspace.trust.startupPrompt': 'always',
  // A webview takes the focus a moment after it is shown, which would close a picker that a test has just opened.
  'workbench.quickOpen.closeOnFocusLost': false,
};

/** A real VS Code with tiller.vsix and the driver installed. All that it writes is in `folder`. */
export async function startCodeServer(extraEnv: NodeJS.ProcessEnv) {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'tiller-editor-')));
  const dataDir = join(folder, 'data');
  // The data folder is a setting, not a variable, so that a terminal can learn it from the extension alone.
  const machineSettings = { 'tiller.port': 0, 'tiller.dataDir': dataDir };
  const env = { ...cliEnv(dataDir), TILLER_DATA_DIR: undefined, ...extraEnv };
  await cp(DRIVER_EXTENSION, join(folder, 'extensions/tiller-test.driver-1.0.0'), { recursive: true });
  const { origin, stop } = await runCodeServer({ folder, env, userSettings: USER_SETTINGS, machineSettings });

  /** Adds to the machine's settings, before a window has loaded. */
  const presetSettings = (values: object) =>
    writeFile(join(folder, 'user/Machine/settings.json'), JSON.stringify({ ...machineSettings, ...values }));
  const close = async () => {
    await stop();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  return { origin, folder, dataDir, presetSettings, close };
}
