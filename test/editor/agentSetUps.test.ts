import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json';
import { agentSetUps } from '../../src/editor/actions/agentSetUps';
import { COMMAND_IDS } from '../../src/editor/commandIds';
import { batchScript } from '../../src/editor/launcherScripts';
import { startRuntime } from '../../src/runtime/runtime';
import { connectStdio } from '../support/mcpClient';
import { runtimeSetUp } from '../support/runtime';
import { runTiller } from '../support/tillerProcess';
import { claudeArguments } from './agentClients';

const AWKWARD = `/Users/o'neil/Application Support/$HOME "x" \\ é/tiller`;

function textFor(agent: string, launcher = AWKWARD, platform: NodeJS.Platform = 'darwin') {
  return agentSetUps({ launcher, folder: '/project', platform }).find((setUp) => setUp.agent === agent)!.text;
}

test('each set-up carries an awkward path unchanged', () => {
  const words = claudeArguments(textFor('Claude Code'));
  expect(words).toEqual(['mcp', 'add', '--scope', 'user', 'tiller', '--', AWKWARD, 'mcp']);
  expect(parse(textFor('Codex'))).toEqual({ mcp_servers: { tiller: { command: AWKWARD, args: ['mcp'] } } });
  expect(JSON.parse(textFor('Cursor')).mcpServers.tiller).toEqual({
    type: 'stdio',
    command: AWKWARD,
    args: ['mcp', '--workspace', '${workspaceFolder}', '--wait-for-window'],
  });
});

test('on Windows the batch file is started through cmd', () => {
  const launcher = 'C:\\Users\\Ann Lee\\tiller.cmd';
  const tiller = { command: 'cmd', args: ['/c', 'call', launcher, 'mcp'] };
  expect(parse(textFor('Codex', launcher, 'win32'))).toEqual({ mcp_servers: { tiller } });
  expect(textFor('Claude Code', launcher, 'win32')).toContain(`-- cmd /c call "${launcher}" mcp`);
});

test("the batch file leaves the user's name to a variable", () => {
  // The editor spells a drive in lower case.
  const versionsPrefix = 'c:\\Users\\José\\.vscode\\extensions\\tiller.tiller-';
  const cliFile = `${versionsPrefix}1.0.0\\dist\\cli.js`;
  const launch = { node: 'D:\\100%\\Code.exe', cliFile, versionsPrefix, dataDir: 'C:\\Users\\José\\data' };
  const script = batchScript(launch, 'C:\\Users\\José');
  expect(script).not.toContain('José');
  expect(script).toContain('set "TILLER_DATA_DIR=%USERPROFILE%\\data"');
  expect(script).toContain('"D:\\100%%\\Code.exe" "%cli%" %*');
});

test("Cursor's flags join a window that opens after the client has started, from another folder", async () => {
  const { options, host, root, dataDir, remove } = await runtimeSetUp();
  onTestFinished(remove);
  const args = ['--workspace', root, '--wait-for-window'];
  // The command clears a dead runtime's record as it looks, which shows that it has looked in vain.
  const stale = join(dataDir, 'runtimes/stale.json');
  await mkdir(dirname(stale), { recursive: true });
  await writeFile(stale, '');
  const connecting = connectStdio({ dataDir, cwd: '/', args });
  await expect.poll(() => existsSync(stale)).toBe(false);

  const runtime = await startRuntime(options, host);
  onTestFinished(runtime.close);
  const client = await connecting;
  await expect.poll(client.stderr).toContain(`Joined the runtime of ${root}`);
  await client.close();
});

test('a --workspace that the client did not fill in is named', async () => {
  const { root, dataDir, remove } = await runtimeSetUp();
  onTestFinished(remove);
  const { code, stderr } = await runTiller(['mcp', '--workspace', '${workspaceFolder}'], { dataDir, cwd: root });
  expect(code).toBe(1);
  expect(stderr).toMatch(/^invalid_config: --workspace is "\$\{workspaceFolder\}"/);
});

test('the manifest names only commands that exist, all under "Tiller", and describes every setting', () => {
  const { commands, configuration, menus, viewsWelcome, walkthroughs } = manifest.contributes;
  const declared = commands.map(({ command }) => command);
  const used = JSON.stringify([menus, viewsWelcome, walkthroughs]).match(/(?<=command(?::|":"))tiller\.\w+/gi)!;
  expect(declared.toSorted()).toEqual(Object.values(COMMAND_IDS).toSorted());
  expect(used.filter((id) => !declared.includes(id))).toEqual([]);
  expect(commands.filter(({ category }) => category !== 'Tiller')).toEqual([]);
  expect(Object.values(configuration.properties).filter(({ description }) => !description)).toEqual([]);
});
