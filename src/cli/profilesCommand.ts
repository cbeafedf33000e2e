import { Command } from 'commander';
import { addOptionFlags, optionsOf } from './optionFlags';

export function profilesCommand(): Command {
  const list = new Command('list').description('List the profiles, and the session that holds each.');
  addOptionFlags(list).action(async () => {
    const { listProfiles } = await import('../store/profiles');
    const profiles = await listProfiles(optionsOf(list).options.dataDir);
    for (const { name, holder } of profiles) console.log(holder ? `${name}\tin use by ${holder}` : name);
    if (profiles.length === 0) console.error('There are no profiles. A session makes one with --profile NAME.');
  });

  const remove = new Command('delete').description('Delete a profile, with its logins.').argument('<name>');
  addOptionFlags(remove).action(async (name: string) => {
    const { deleteProfile } = await import('../store/profiles');
    await deleteProfile(optionsOf(remove).options.dataDir, name);
    console.log(`Deleted the profile "${name}".`);
  });

  return new Command('profiles')
    .description('List or delete named profiles.')
    .addCommand(list, { isDefault: true })
    .addCommand(remove);
}
