import { Command } from 'commander';
import { describeEntry, describeVerdict } from '../protocol/audit';
import { TillerError } from '../protocol/errors';
import { addOptionFlags, optionsOf } from './optionFlags';
import { printResult, type Printable } from './printResult';

export function auditCommand(): Command {
  const list = new Command('list')
    .description('Print the latest entries, the oldest first.')
    .option('-n, --limit <count>', 'How many, or all.', '50');
  const verify = new Command('verify').description('Check the whole log. Exits with 0 only if it is whole.');
  const printing = (command: Command, work: (command: Command) => Promise<Printable>): Command =>
    addOptionFlags(command.option('--json', 'Print one JSON object.')).action(({ json }: { json?: boolean }) =>
      printResult(work(command), json === true),
    );
  return new Command('audit')
    .description('List or verify the audit log.')
    .addCommand(printing(list, listEntries), { isDefault: true })
    .addCommand(printing(verify, verifyLog));
}

async function listEntries(command: Command): Promise<Printable> {
  const { limit } = command.opts<{ limit: string }>();
  if (!/^([1-9]\d*|all)$/.test(limit)) {
    throw new TillerError('invalid_input', `--limit is ${JSON.stringify(limit)}. Give a number from 1 up, or all.`);
  }
  const { dataDir } = optionsOf(command).options;
  const { readAudit } = await import('../store/audit/readAudit');
  const entries = await readAudit(dataDir, limit === 'all' ? Infinity : Number(limit));
  return { text: entries.map(describeEntry).join('\n') || `There are no entries in ${dataDir}.`, json: { entries } };
}

async function verifyLog(command: Command): Promise<Printable> {
  const { dataDir } = optionsOf(command).options;
  const verdict = await (await import('../store/audit/verifyAudit')).verifyAudit(dataDir);
  if (!verdict.isWhole) process.exitCode = 1;
  const where = verdict.isWhole ? '' : `\nIts files are in ${dataDir}.`;
  return { text: describeVerdict(verdict) + where, json: { ...verdict } };
}
