import * as vscode from 'vscode';
import { LEVEL_MEANINGS } from '../../protocol/approvals';
import { listGrants, removeGrant } from '../../store/siteGrants';
import { notify } from '../notify';
import { withoutIcons } from '../plainText';
import type { Workbench } from './action';

export async function reviewSites({ runtime }: Workbench): Promise<void> {
  const { dataDir } = await runtime.requireOptions();
  const choices = listGrants(dataDir).map((grant) => ({
    label: withoutIcons(grant.site),
    description: grant.level ?? 'read at most',
    detail: grant.level ? LEVEL_MEANINGS[grant.level] : `Its file ${grant.fault}.`,
    site: grant.site,
  }));
  if (choices.length === 0) {
    notify('information', 'No site has a grant. "Always Here" on a request gives one, and so does tiller sites grant.');
    return;
  }
  const picked = await vscode.window.showQuickPick(choices, {
    title: 'Tiller: Review Site Grants',
    placeHolder: 'Tick the grants to remove',
    canPickMany: true,
    matchOnDescription: true,
  });
  const sites = picked?.map(({ site }) => site) ?? [];
  for (const site of sites) removeGrant(dataDir, site);
  if (sites.length > 0) notify('information', `Tiller removed the grant for ${sites.join(', ')}.`);
}
