import { Option, type Command } from 'commander';
import { LOAD_STAGES } from '../browser/loadState';
import { INSTRUCTIONS } from '../commands/instructions';
import { auditCommand } from './auditCommand';
import { crawlCommand } from './crawlFlags';
import { dashboardCommand } from './dashboardCommand';
import { doctorCommand } from './doctorCommand';
import { installBrowserCommand } from './installBrowserCommand';
import { mcpCommand } from './mcpFlags';
import { addOptionFlags } from './optionFlags';
import type { PageCommandName } from './pageCommands';
import { profilesCommand } from './profilesCommand';
import { bridgeCommand, discoverCommand, execCommand, mcpConfigCommand, relayCommand } from './reachFlags';
import { collect } from './repeatedFlags';
import { secretCommand } from './secretCommand';
import { resumeCommand, stopCommand } from './stopCommands';
import { sitesCommand } from './sitesCommand';
import { tokenCommand } from './tokenFlags';
import { usageCommand } from './usageCommand';

/** Each command's code is loaded only when it runs. */
export function addAllCommands(program: Command): Command {
  addOptionFlags(program.command('serve'))
    .description('Serve MCP, REST and the dashboard over HTTP.')
    .addOption(new Option('--for-exec <folder>').hideHelp())
    .action(async (_flags: unknown, command: Command) => (await import('./serveCommand')).serve(command));

  program.addCommand(mcpCommand());
  program.addCommand(dashboardCommand());

  pageCommand(program, 'read', 'Print a page as Markdown').option('--full-page', 'With its menus, header and footer.');
  pageCommand(program, 'snapshot', 'Print a page as an agent sees it').option('--interactive', 'Controls only.');
  pageCommand(program, 'screenshot', 'Save a picture of a page')
    .option('-o, --out <file>', 'A .png or .jpg file. By default a new one in this folder.')
    .option('--full-page', 'The whole page, not only the viewport.');
  pageCommand(program, 'pdf', 'Save a page as it prints').option(
    '-o, --out <file>',
    'A .pdf file. By default a new one in this folder.',
  );

  addOptionFlags(program.command('call').option('--json', 'Print one JSON object.'))
    .description('Call one tool, and print its reply.')
    .argument('<tool>', 'Such as browser_extract, or just extract.')
    .argument('[input...]', 'name=value pairs, one JSON object, or - for JSON on standard input.')
    .option('--open <url>', 'Open this page first.')
    .action(async (tool: string, args: string[], _flags: unknown, command: Command) =>
      (await import('./callCommand')).callTool(tool, args, command),
    );

  addOptionFlags(program.command('replay').option('--json', 'Print one JSON object.'))
    .description('Do an exported run again in a fresh session, and say where it differs.')
    .argument('<file>', 'A run, such as login.tiller.json. Its placeholders come from TILLER_SECRET_NAME variables.')
    .action(async (file: string, _flags: unknown, command: Command) =>
      (await import('./replayCommand')).replay(file, command),
    );

  program.addCommand(crawlCommand());
  program.addCommand(secretCommand());

  addOptionFlags(program.command('search').option('--json', 'Print one JSON object.'))
    .description('Search the web.')
    .argument('<query...>', 'Its words, with or without quotes around them.')
    .option('--limit <count>', 'The most results to print.')
    .option('--provider <name>', 'Ask only this one of the search providers.')
    .action(async (words: string[], _flags: unknown, command: Command) =>
      (await import('./searchCommand')).search(words, command),
    );

  addOptionFlags(program.command('research').option('--json', 'Print one JSON object.'))
    .description('Search, read the results, and print the passages that fit best.')
    .argument('<queries...>', 'Up to ten, each in quotes.')
    .option('--url <url>', 'Read this page in place of searching. May be repeated.', collect)
    .option('--search', 'Search as well as reading each --url.')
    .option('--max-sources <count>', 'The most search results to read.')
    .action(async (queries: string[], _flags: unknown, command: Command) =>
      (await import('./researchCommand')).research(queries, command),
    );

  addOptionFlags(program.command('ca').option('--pem', 'Print the certificate itself.'))
    .description("Print the path of the certificate that the proxy's clients have to trust.")
    .action(async (_flags: unknown, command: Command) => (await import('./caCommand')).printAuthority(command));

  program
    .command('prompt')
    .description('Print the instructions that agents are given.')
    .action(() => console.log(INSTRUCTIONS));

  return program
    .addCommand(execCommand())
    .addCommand(bridgeCommand())
    .addCommand(mcpConfigCommand())
    .addCommand(discoverCommand())
    .addCommand(relayCommand())
    .addCommand(stopCommand())
    .addCommand(resumeCommand())
    .addCommand(auditCommand())
    .addCommand(usageCommand())
    .addCommand(doctorCommand())
    .addCommand(installBrowserCommand())
    .addCommand(profilesCommand())
    .addCommand(sitesCommand())
    .addCommand(tokenCommand());
}

function pageCommand(program: Command, name: PageCommandName, description: string): Command {
  const subcommand = program
    .command(name)
    .description(`${description}, from a throw-away session.`)
    .argument('<url>', 'Such as https://example.com/docs, example.com or localhost:5173.')
    .option('--json', 'Print one JSON object.')
    .option('--device <name>', 'Such as "iPhone 15".')
    .option('--wait-for <text>', 'Wait until the page shows this text.')
    .option('--wait-until <stage>', `One of ${LOAD_STAGES.join(', ')}.`);
  return addOptionFlags(subcommand).action(async (url: string, _flags: unknown, command: Command) =>
    (await import('./pageCommands')).runPageCommand(name, url, command),
  );
}
