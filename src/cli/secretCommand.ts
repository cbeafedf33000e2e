import { Command } from 'commander';
import { TillerError } from '../protocol/errors';
import { systemKeychain } from '../secrets/keychain/systemKeychain';
import { MAX_SECRET_BYTES, parseSecretName, parseSecretOrigin, placeholderOf } from '../secrets/secretInput';
import { readHidden } from './readHidden';

export function secretCommand(): Command {
  const set = new Command('set')
    .description('Store a secret. Its value comes from a hidden prompt, or from standard input.')
    .argument('<name>', 'Such as SHOP_PASSWORD.')
    .requiredOption('--origin <url>', 'The only origin that it is entered in, such as https://shop.example.')
    .allowExcessArguments()
    .action((name: string, { origin }: { origin: string }, { args }: Command) => {
      if (args.length === 1) return setSecret(parseSecretName(name), parseSecretOrigin(origin));
      const cause = "A value is never an argument, which other programs and the shell's history can read.";
      throw new TillerError('invalid_input', `${cause} Leave it out to be asked, or pipe it in.`);
    });

  const list = new Command('list').description('List the names, each with its origin.').action(async () => {
    const secrets = await systemKeychain().list();
    for (const { name, origin = '(cannot be read)' } of secrets) console.log(`${name}\t${origin}`);
    if (secrets.length === 0) console.error('There are no secrets. Add one with: tiller secret set NAME --origin URL');
  });

  const remove = new Command('remove')
    .description('Remove a secret.')
    .argument('<name>')
    .action(async (given: string) => {
      const name = parseSecretName(given);
      await systemKeychain().remove(name);
      console.log(`Removed ${name}.`);
    });

  return new Command('secret')
    .description('Keep secrets in the system keychain, for agents to enter without seeing them.')
    .addCommand(list, { isDefault: true })
    .addCommand(set)
    .addCommand(remove);
}

async function setSecret(name: string, origin: string): Promise<void> {
  const keychain = systemKeychain();
  // Asked first, so that nobody types a value that there is no place for.
  const isKnown = (await keychain.names()).includes(name);
  await keychain.set({ name, origin, value: await readHidden(`Value of ${name}: `, MAX_SECRET_BYTES) });
  console.log(`${isKnown ? 'Replaced' : 'Stored'} ${name}. An agent can fill ${placeholderOf(name)} at ${origin}.`);
}
