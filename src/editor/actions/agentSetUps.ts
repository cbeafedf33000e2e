import { stringify } from 'smol-toml';
import { forShell } from '../../policy/quoting';

/** How one kind of agent is told to start `tiller mcp`. None holds a token or a port: that command finds both. */
export interface AgentSetUp {
  agent: string;
  /** What it is, in a few words. */
  summary: string;
  language: string;
  text: string;
  /** Where the text goes. */
  advice: string;
}

interface Place {
  /** The `tiller` command, at a path that no update changes. */
  launcher: string;
  /** A folder of this window. */
  folder: string | undefined;
  platform: NodeJS.Platform;
}

export function agentSetUps({ launcher, folder, platform }: Place): AgentSetUp[] {
  const isWindows = platform === 'win32';
  // Only a shell can start a batch file. Without `call`, cmd may drop the first and the last quote of the whole line.
  const server = (...flags: string[]): { command: string; args: string[] } =>
    isWindows
      ? { command: 'cmd', args: ['/c', 'call', launcher, 'mcp', ...flags] }
      : { command: launcher, args: ['mcp', ...flags] };
  const asJson = (tiller: object): string => JSON.stringify({ mcpServers: { tiller } }, undefined, 2);
  const typed = isWindows ? `cmd /c call "${launcher}"` : forShell(launcher);
  return [
    {
      agent: 'Claude Code',
      summary: 'A command to run once',
      language: isWindows ? 'bat' : 'shellscript',
      text: `claude mcp add --scope user tiller -- ${typed} mcp`,
      advice: 'Run it in a terminal, once for all your projects, then start Claude Code in the workspace.',
    },
    {
      agent: 'Cursor',
      summary: 'For ~/.cursor/mcp.json',
      language: 'json',
      // Cursor starts a user's servers in the home folder, as its window opens, and fills this variable in.
      text: asJson({ type: 'stdio', ...server('--workspace', '${workspaceFolder}', '--wait-for-window') }),
      advice: 'Add it to ~/.cursor/mcp.json.',
    },
    {
      agent: 'Codex',
      summary: 'For ~/.codex/config.toml',
      language: 'toml',
      text: stringify({ mcp_servers: { tiller: server() } }).trim(),
      advice: 'Add it to ~/.codex/config.toml, then start Codex in the workspace.',
    },
    {
      agent: 'Any MCP client',
      summary: 'A stdio server that joins this window',
      language: 'json',
      text: asJson(folder === undefined ? server() : server('--workspace', folder)),
      advice: "Add it to the client's MCP servers.",
    },
  ];
}
