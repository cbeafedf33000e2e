import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ensureCodeServer, ENTRY } from './findEditor.mjs';
import { PROJECT_DIR } from './run.mjs';

const QUIET_SETTINGS = {
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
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

/** Runs a real VS Code with tiller.vsix installed. All that it writes is in `folder`, under `user` and `extensions`. */
export async function runCodeServer({ folder, env: givenEnv, userSettings, machineSettings }) {
  const prefix = await ensureCodeServer();
  const userDir = join(folder, 'user');
  const settings = { User: { ...QUIET_SETTINGS, ...userSettings }, Machine: machineSettings };
  for (const [scope, values] of Object.entries(settings)) {
    await mkdir(join(userDir, scope), { recursive: true });
    await writeFile(join(userDir, scope, 'settings.json'), JSON.stringify(values));
  }

  const node = join(prefix, 'bin/node');
  const args = [
    join(prefix, ENTRY),
    `--config=${join(folder, 'config.yaml')}`,
    `--user-data-dir=${userDir}`,
    `--extensions-dir=${join(folder, 'extensions')}`,
  ];
  const env = { ...givenEnv, XDG_DATA_HOME: join(folder, 'share'), EXTENSIONS_GALLERY: '{}' };
  await promisify(execFile)(node, [...args, '--install-extension', join(PROJECT_DIR, 'tiller.vsix')], { env });

  const child = spawn(node, [...args, ...SERVER_FLAGS], { env });
  const exited = once(child, 'exit');
  const origin = await new Promise((resolve, reject) => {
    let output = '';
    const read = (text) => {
      output += text;
      const address = /HTTP server listening on (http:\/\/[\d.:]+)\//.exec(output)?.[1];
      if (address) resolve(address);
    };
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', read);
    void exited.then(() => reject(new Error(`code-server ended: ${output}`)));
  });

  const stop = async () => {
    child.kill();
    await exited;
  };
  return { origin, stop };
}
