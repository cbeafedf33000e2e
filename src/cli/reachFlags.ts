import { Command } from 'commander';
import { addOptionFlags } from './optionFlags';
import { collect } from './repeatedFlags';
import { addGrantFlags } from './tokenFlags';

// The commands that reach the person's own browser, or another machine.

export function bridgeCommand(): Command {
  const steps = new Command('steps')
    .description("Print the extension's folder, the steps to load it, and the pairing code.")
    .option('--new-token', 'Replace the token. Browsers that are paired must pair again.');
  addOptionFlags(steps).action(async () => (await import('./bridge/steps')).printSteps(steps));

  const pack = new Command('pack')
    .description('Write a signed CRX, its update manifest and policy files, for a managed install.')
    .requiredOption('-o, --out <folder>', 'Where to write them.')
    .option('--key <file>', 'Your signing key. It is made if it is not there. Default: one in the data folder.')
    .option('--base-url <url>', 'Where you will serve that folder. Default: its file: address.');
  addOptionFlags(pack).action(async () => (await import('./bridge/pack')).pack(pack));

  const launch = new Command('launch')
    .description('Start Chromium for you to use, with the extension loaded.')
    .option('--user-data-dir <folder>', 'Its data folder, or a name for one that Tiller keeps. Default: default.')
    .option('--profile-directory <name>', 'A profile in that folder, by its name or its folder.');
  addOptionFlags(launch).action(async () => (await import('./bridge/launch')).launch(launch));

  return new Command('bridge')
    .description('Set up the extension that lets agents into your own browser.')
    .addCommand(steps, { isDefault: true })
    .addCommand(pack)
    .addCommand(launch);
}

export function execCommand(): Command {
  const command = new Command('exec')
    .description("Run Playwright code in this folder's session, which lasts from one command to the next.")
    .argument('[action]', 'In place of code: new, list or reset.')
    .option('-e, --eval <code>', 'The code.')
    .option('-f, --file <path>', 'A file with the code, or - for standard input.')
    .option('-s, --session <id>', 'Another session than the last one made.')
    .option('--timeout-ms <number>', 'How long the code may take. Default: 30000.')
    .option('--json', 'Print one JSON object.');
  return addOptionFlags(command).action(async (action?: string) =>
    (await import('./execCommand')).exec(action, command),
  );
}

export function mcpConfigCommand(): Command {
  const command = new Command('mcp-config')
    .description("Print an MCP client's configuration. Option flags are passed on to tiller mcp.")
    .option('--ssh <host>', 'Run tiller mcp on this machine, which has the browser.')
    .option('--ssh-option <option>', 'Such as IdentityFile=~/.ssh/work. May be repeated.', collect)
    .option('--remote-command <command>', 'What starts Tiller there. Default: tiller.')
    .option('--workspace <path>', 'The folder to work in.')
    .option('--idle-exit-ms <number>', 'Exit after this long with no message. Default over SSH: an hour.');
  return addOptionFlags(command).action(async () => (await import('./mcpConfigCommand')).printMcpConfig(command));
}

export function discoverCommand(): Command {
  const command = new Command('discover')
    .description('Find a runtime among your tailnet peers, and remember it.')
    .argument('[name]', 'Ask only this peer.')
    .option('--served', 'Look for one that is published by tailscale serve.')
    .option('--json', 'Print one JSON object.');
  return addOptionFlags(command).action(async (name?: string) =>
    (await import('./discoverCommand')).discover(name, command),
  );
}

export function relayCommand(): Command {
  const serve = new Command('serve').description('Run a relay, by default on port 3211.');
  addOptionFlags(serve).action(async () => (await import('./relayCommand')).serveRelay(serve));

  const pair = new Command('pair')
    .description("On the runtime's machine: issue a token, and print the pairing string for an agent.")
    .argument('[name]', "The token's name.", 'relay');
  addOptionFlags(addGrantFlags(pair)).action(async (name: string) =>
    (await import('./relayCommand')).pairRelay(name, pair),
  );

  return new Command('relay')
    .description('Join an agent and a runtime that can both only dial out.')
    .addCommand(serve, { isDefault: true })
    .addCommand(pair);
}
