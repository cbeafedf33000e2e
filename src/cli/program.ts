import { Command } from 'commander';
import { INSTRUCTIONS } from '../commands/instructions';
import { VERSION } from '../protocol/version';
import { doctorCommand } from './doctorCommand';
import { installBrowserCommand } from './installBrowserCommand';
import { addOptionFlags } from './optionFlags';
import { printFailure } from './printResult';
import { profilesCommand } from './profilesCommand';

/** Each command's code is loaded only when it runs, so that `tiller mcp` starts quickly. */
function createProgram(): Command {
  const program = new Command('tiller')
    .description('A real browser for any AI agent, while you watch and stay in charge.')
    .version(VERSION);

  addOptionFlags(program.command('serve'))
    .description('Serve MCP, REST and the dashboard over HTTP.')
    .action(async (_flags: unknown, command: Command) => (await import('./serveCommand')).serve(command));

  addOptionFlags(program.command('mcp'))
    .description("Serve MCP over standard input and output, through this folder's runtime if one is running.")
    .option('--workspace <path>', 'Work in this folder, for a client that starts its servers elsewhere.')
    .option(
      '--wait-for-window',
      'Wait up to 15 seconds for a runtime to join, for a client that starts with the editor.',
    )
    .action(async (_flags: unknown, command: Command) => (await import('./mcpCommand')).mcp(command));

  addOptionFlags(program.command('read').option('--json', 'Print one JSON object.'))
    .description('Print a page as Markdown, from a throw-away session.')
    .argument('<url>', 'Such as https://example.com/docs, example.com or localhost:5173.')
    .action(async (url: string, _flags: unknown, command: Command) =>
      (await import('./readCommand')).read(url, command),
    );

  program
    .command('prompt')
    .description('Print the instructions that agents are given.')
    .action(() => console.log(INSTRUCTIONS));

  return program.addCommand(doctorCommand()).addCommand(installBrowserCommand()).addCommand(profilesCommand());
}

export async function runProgram(argv: string[]): Promise<void> {
  try {
    await createProgram().parseAsync(argv);
  } catch (thrown) {
    printFailure(thrown);
  }
}
