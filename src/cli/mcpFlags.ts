import { Command } from 'commander';
import { addOptionFlags } from './optionFlags';

export function mcpCommand(): Command {
  return addOptionFlags(new Command('mcp'))
    .description("Serve MCP over standard input and output, through this folder's runtime if one is running.")
    .option('--workspace <path>', 'Work in this folder, for a client that starts its servers elsewhere.')
    .option(
      '--wait-for-window',
      'Wait up to 15 seconds for a runtime to join, for a client that starts with the editor.',
    )
    .option('--idle-exit-ms <number>', 'Exit after this long with no message, as behind a dead SSH connection.')
    .action(async (_flags: unknown, command: Command) => (await import('./mcpCommand')).mcp(command));
}
