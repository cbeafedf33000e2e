import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ensureCodeServer } from '../../scripts/findEditor.mjs';
import { cliEnv } from '../support/tillerProcess';
import { DRIVER_EXTENSION, VSIX } from './driver';

const USER_SETTINGS = {
  'chat.tools.global.autoApprove': true,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'security.workspace.trust.startupPrompt': 'always',
  'telemetry.telemetryLevel': 'off',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

const SERVER_FLAGS = [
  '--bind-addr=127.0.0.1:0',
  '--auth=none',
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-getting-started-override',
  '--disable-proxy',
  '--ignore-last-opened',
];

/** A real VS Code with tiller.vsix and the driver installed. All that it writes is in `folder`. */
export async function startCodeServer(extraEnv: NodeJS.ProcessEnv) {
  const prefix = await ensureCodeServer();
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'tiller-editor-')));
  const [userDir, extensionsDir, dataDir] = ['user', 'extensions', 'data'].map((name) => join(folder, name));
  // The data folder is a setting, not a variable, so that a terminal can learn it from the extension alone.
  const settings = { User: USER_SETTINGS, Machine: { 'tiller.port': 0, 'tiller.dataDir': dataDir } };
  for (const [scope, values] of Object.entries(settings)) {
    await mkdir(join(userDir, scope), { recursive: true });
    await writeFile(join(userDir, scope, 'settings.json'), JSON.stringify(values));
  }
  await cp(DRIVER_EXTENSION, join(extensionsDir, 'tiller-test.driver-1.0.0'), { recursive: true });

  const node = join(prefix, 'bin/node');
  const args = [
    join(prefix, 'share/code-server/out/node/entry.js'),
    `--config=${join(folder, 'config.yaml')}`,
    `--user-data-dir=${userDir}`,
    `--extensions-dir=${extensionsDir}`,
  ];
  const env = {
    ...cliEnv(dataDir),
    TILLER_DATA_DIR: undefined,
    XDG_DATA_HOME: join(folder, 'share'),
    EXTENSIONS_GALLERY: '{}',
    ...extraEnv,
  };
  await promisify(execFile)(node, [...args, '--install-extension', VSIX], { env });

  const child = spawn(node, [...args, ...SERVER_FLAGS], { env });
  const exited = once(child, 'exit');
  const origin = await new Promise<string>((resolve, reject) => {
    let output = '';
    const read = (text: string) => {
      output += text;
      const address = /HTTP server listening on (http:\/\/[\d.:]+)\//.exec(output)?.[1];
      if (address) resolve(address);
    };
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', read);
    void exited.then(() => reject(new Error(`code-server ended: ${output}`)));
  });

  const close = async () => {
    child.kill();
    await exited;
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  return { origin, folder, dataDir, close };
}
