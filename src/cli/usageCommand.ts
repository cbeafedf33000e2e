import { Command } from 'commander';
import { addOptionFlags } from './optionFlags';
import { printResult } from './printResult';

export function usageCommand(): Command {
  const command = new Command('usage')
    .description('Sum up the calls in the usage ledger.')
    .option('--since <when>', 'Such as 30m, 24h, 7d, 2w or 2026-03-01. By default all that is kept.')
    .option('--until <when>', 'In the same form. A date means the start of that day.')
    .option('--json', 'Print one JSON object.');
  return addOptionFlags(command).action(async ({ json }: { json?: boolean }) =>
    printResult((await import('./usageSummary')).summariseUsage(command), json === true),
  );
}
