import { Command } from 'commander';
import { SCOPES } from '../policy/scopes';
import { addOptionFlags } from './optionFlags';
import { collectList } from './repeatedFlags';

export function addGrantFlags(command: Command): Command {
  return command
    .option('--scopes <list>', `Of ${SCOPES.join(', ')}. Default: read, act.`, collectList)
    .option('--allow <domains>', 'The only domains that it may reach.', collectList)
    .option('--deny <domains>', 'Domains that it may not reach.', collectList)
    .option('--profiles <names>', 'The named profiles that it may use, or *. Default: none.', collectList)
    .option('--sources <list>', 'The kinds of browser that it may use. Default: launched.', collectList)
    .option('--expires <time>', 'Such as 30m, 12h or 7d. Default: never.');
}

export function tokenCommand(): Command {
  const create = new Command('create')
    .description('Issue a token, and print it once.')
    .argument('<name>', 'Such as ci or reviewer.');
  addOptionFlags(addGrantFlags(create)).action(async (name: string) =>
    (await import('./tokenCommand')).createToken(name, create),
  );

  const list = new Command('list').description('List the tokens and their rules, without their values.');
  addOptionFlags(list.option('--json', 'Print one JSON object.')).action(async () =>
    (await import('./tokenCommand')).listTokens(list),
  );

  const revoke = new Command('revoke').description('End an issued token, in running runtimes too.').argument('<name>');
  addOptionFlags(revoke).action(async (name: string) => (await import('./tokenCommand')).revokeToken(name, revoke));

  return new Command('token')
    .description('Issue, list or revoke tokens with rules of their own.')
    .addCommand(list, { isDefault: true })
    .addCommand(create)
    .addCommand(revoke);
}
