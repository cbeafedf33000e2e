import { Command } from 'commander';
import { VERSION } from '../protocol/version';
import { mcpCommand } from './mcpFlags';
import { printFailure } from './printResult';

async function programFor([, , name]: string[]): Promise<Command> {
  const program = new Command('tiller')
    .description('A real browser for any AI agent, while you watch and stay in charge.')
    .version(VERSION);
  // An MCP client waits for every start, and the other commands have thousands of flags between them.
  if (name === 'mcp') return program.addCommand(mcpCommand());
  return (await import('./allCommands')).addAllCommands(program);
}

export async function runProgram(argv: string[]): Promise<void> {
  try {
    await (await programFor(argv)).parseAsync(argv);
  } catch (thrown) {
    printFailure(thrown);
  }
}
