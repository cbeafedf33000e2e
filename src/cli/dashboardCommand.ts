import { Command } from 'commander';
import { addOptionFlags } from './optionFlags';
import { printResult } from './printResult';

export function dashboardCommand(): Command {
  const command = new Command('dashboard')
    .description("Print the address of each running Tiller's dashboard, with the owner's token.")
    .option('--json', 'Print one JSON object.');
  return addOptionFlags(command).action(async ({ json }: { json?: boolean }) =>
    printResult((await import('./listDashboards')).listDashboards(command), json === true),
  );
}
