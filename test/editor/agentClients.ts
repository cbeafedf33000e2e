import { execFileSync } from 'node:child_process';
import { parse } from 'smol-toml';

export interface ServerLaunch {
  command: string;
  args: string[];
  cwd: string;
}

/** The words that a shell passes to `claude`. */
export function claudeArguments(line: string): string[] {
  const script = `claude() { printf '%s\\n' "$@"; }; ${line}`;
  return execFileSync('sh', ['-c', script], { encoding: 'utf8' }).trim().split('\n');
}

/** What each agent starts, and in which folder, when it is given its set-up and works on `workspace`. */
export const LAUNCHES: Record<string, (setUp: string, workspace: string) => ServerLaunch> = {
  'Claude Code': (setUp, workspace) => {
    const words = claudeArguments(setUp);
    const [command, ...args] = words.slice(words.indexOf('--') + 1);
    return { command, args, cwd: workspace };
  },
  Cursor: (setUp, workspace) => ({
    ...JSON.parse(setUp.replace('${workspaceFolder}', workspace)).mcpServers.tiller,
    cwd: '/',
  }),
  Codex: (setUp, workspace) => {
    const { tiller } = parse(setUp).mcp_servers as unknown as { tiller: ServerLaunch };
    return { ...tiller, cwd: workspace };
  },
  'Any MCP client': (setUp) => ({ ...JSON.parse(setUp).mcpServers.tiller, cwd: '/' }),
};
