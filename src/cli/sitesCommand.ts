import { Argument, Command } from 'commander';
import { LEVEL_MEANINGS, SITE_LEVELS, type SiteLevel } from '../protocol/approvals';
import { addOptionFlags, optionsOf } from './optionFlags';

const SITE = 'A host such as example.com. Its subdomains and all its ports count.';

export function sitesCommand(): Command {
  const list = new Command('list').description('List the sites that have a grant.');
  addOptionFlags(list.option('--json', 'Print one JSON object.')).action(async ({ json }: { json?: boolean }) => {
    const { listGrants } = await import('../store/siteGrants');
    const sites = listGrants(optionsOf(list).options.dataDir);
    const lines = sites.map((each) => `${each.site}\t${each.level ?? `read at most: its file ${each.fault}`}`);
    if (json) console.log(JSON.stringify({ sites }));
    else if (sites.length > 0) console.log(lines.join('\n'));
    else console.error('No site has a grant. Give one with tiller sites grant SITE read|act|full.');
  });

  const grant = new Command('grant')
    .description('Say what agents may do on a site. This also opens a banking, health or identity site to them.')
    .argument('<site>', SITE)
    .addArgument(new Argument('<level>', 'How much.').choices(SITE_LEVELS));
  addOptionFlags(grant).action(async (typed: string, level: SiteLevel) => {
    const { parseSite, writeGrant } = await import('../store/siteGrants');
    const site = parseSite(typed);
    writeGrant(optionsOf(grant).options.dataDir, site, level);
    console.log(`${site} is granted ${level}. ${LEVEL_MEANINGS[level]}`);
  });

  const remove = new Command('remove').description('Put a site back to the default.').argument('<site>', SITE);
  addOptionFlags(remove).action(async (typed: string) => {
    const { parseSite, removeGrant } = await import('../store/siteGrants');
    const site = parseSite(typed);
    removeGrant(optionsOf(remove).options.dataDir, site);
    console.log(`Removed the grant for ${site}.`);
  });

  return new Command('sites')
    .description('List, grant or remove what agents may do on each site.')
    .addCommand(list, { isDefault: true })
    .addCommand(grant)
    .addCommand(remove);
}
