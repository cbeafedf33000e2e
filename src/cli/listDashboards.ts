import type { Command } from 'commander';
import { Tokens } from '../faces/http/tokens';
import { TillerError } from '../protocol/errors';
import { isGenuine } from '../runtime/joinRuntime';
import { dashboardUrlOf } from '../runtime/listener';
import { readRecords } from '../store/readRecords';
import { optionsOf } from './optionFlags';
import type { Printable } from './printResult';

interface Dashboard {
  url: string;
  /** None for a `tiller mcp` that runs on its own. */
  folders: readonly string[];
  /** False if it was started with a token that this command was not given. */
  hasToken: boolean;
}

/** The newest first. */
export async function listDashboards(command: Command): Promise<Printable> {
  const { options, log } = optionsOf(command);
  const onNewer = (file: string): void => log.warn(`${file} is a newer Tiller's record. Update Tiller to list it.`);
  const records = readRecords(options.dataDir, onNewer).filter(({ hasDashboard = true }) => hasDashboard);
  // Another program may have taken a stale record's port, and its page would read the token.
  const verdicts = await Promise.all(records.map(isGenuine));
  const live = records.filter((_record, index) => verdicts[index]).sort((a, b) => b.writtenAt - a.writtenAt);
  if (live.length === 0) {
    const cause = `No Tiller with a dashboard is running with the data folder ${options.dataDir}.`;
    throw new TillerError('not_found', `${cause} Start your agent, or tiller serve.`);
  }
  const tokens = await Tokens.load(options);
  const dashboards = live.map(({ origin, roots, agentToken }): Dashboard => {
    const hasToken = agentToken === tokens.agent;
    return { url: dashboardUrlOf(origin, hasToken ? tokens.owner : undefined), folders: roots, hasToken };
  });
  return { text: dashboards.map(lineOf).join('\n'), json: { dashboards } };
}

function lineOf({ url, folders, hasToken }: Dashboard): string {
  const remarks = hasToken ? [] : ['(enter the token that it was started with)'];
  return [url, ...folders, ...remarks].join('  ');
}
