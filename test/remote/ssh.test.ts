import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { localServer } from '../faces/localServer';
import { useAgent } from '../support/agent';
import { CLI, runTiller, spawnTiller } from '../support/tillerProcess';

const agent = useAgent();

/** A real sshd on loopback, with keys of its own. Returns the flags that lead a client to it. */
async function startSshd(folder: string) {
  const [hostKey, userKey, config] = ['host', 'user', 'sshd_config'].map((name) => join(folder, name));
  for (const key of [hostKey, userKey]) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  const { port, close } = await localServer(() => undefined);
  close();
  const settings = [`ListenAddress 127.0.0.1:${port}`, `HostKey ${hostKey}`, `AuthorizedKeysFile ${userKey}.pub`];
  await writeFile(config, [...settings, 'StrictModes no', 'PidFile none', 'UsePAM yes'].join('\n'));
  // As root, sshd insists on this folder.
  if (process.getuid?.() === 0) await mkdir('/run/sshd', { recursive: true });
  const sshd = spawn('/usr/sbin/sshd', ['-D', '-e', '-f', config]);
  onTestFinished(() => void sshd.kill());
  expect(String(await once(sshd.stderr, 'data'))).toContain('Server listening');
  const options = [`IdentityFile=${userKey}`, 'StrictHostKeyChecking=no', 'UserKnownHostsFile=/dev/null'];
  return ['--ssh', `ssh://127.0.0.1:${port}`, ...options.flatMap((option) => ['--ssh-option', option])];
}

test("the printed configuration carries MCP over SSH to the runtime on the browser's machine", async () => {
  const { dataDir, folder, root, sessions } = agent.runtime;
  const workspace = join(root, "it's $HOME; here");
  await mkdir(workspace);
  const flags = ['--remote-command', `${process.execPath} ${CLI}`, '--workspace', workspace, '--data-dir', dataDir];
  const { stdout } = await runTiller(['mcp-config', ...(await startSshd(folder)), ...flags], { dataDir, cwd: root });
  const client = new Client({ name: 'far away', version: '1' });
  await client.connect(new StdioClientTransport({ ...JSON.parse(stdout).mcpServers.tiller, stderr: 'ignore' }));
  const { content } = await client.callTool({
    name: 'browser_navigate',
    arguments: { url: agent.site.page('<h1>Far</h1>') },
  });
  expect(content[0].text).toContain('# Far');
  expect(sessions.all.map(({ creator }) => creator.name)).toEqual(['far away']);
  await client.close();
  await expect.poll(() => sessions.all).toEqual([]);
});

test('a host that ssh would take for a flag is refused', async () => {
  const { dataDir, root } = agent.runtime;
  const { code, stderr } = await runTiller(['mcp-config', '--ssh=-oProxyCommand=x'], { dataDir, cwd: root });
  expect([code, stderr]).toEqual([1, expect.stringContaining('--ssh takes a host')]);
});

test('tiller mcp exits when it has been idle, though its input is open', async () => {
  const { dataDir, root } = agent.runtime;
  expect(await spawnTiller(['mcp', '--idle-exit-ms', '300'], { dataDir, cwd: root }).exited).toBe(0);
});
