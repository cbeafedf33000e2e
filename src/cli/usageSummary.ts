import type { Command } from 'commander';
import * as z from 'zod';
import { TillerError } from '../protocol/errors';
import { readUsage, type Usage } from '../store/usageLedger';
import { optionsOf } from './optionFlags';
import type { Printable } from './printResult';

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

interface Sum {
  calls: number;
  failed: number;
  medianMs: number;
  p95Ms: number;
  totalMs: number;
  outcomes: Record<string, number>;
}

export async function summariseUsage(command: Command): Promise<Printable> {
  const { since, until } = command.opts<{ since?: string; until?: string }>();
  const from = since === undefined ? -Infinity : timeOf('--since', since);
  const to = until === undefined ? Infinity : timeOf('--until', until);
  if (from > to) throw new TillerError('invalid_input', '--since is later than --until. Swap them.');
  const { dataDir, usageLedger } = optionsOf(command).options;
  const { calls: all, unreadable } = await readUsage(dataDir);
  const calls = all.filter(({ at }) => Date.parse(at) >= from && Date.parse(at) < to);
  const times = calls.map(({ at }) => at).sort();
  const [first, last] = [times[0], times.at(-1)];
  const operations = [...groupedBy(calls, 'operation')]
    .map(([operation, own]) => ({ operation, ...sumOf(own) }))
    .sort((a, b) => b.calls - a.calls);
  const total = sumOf(calls);

  const body =
    first && last ? [`From ${first} to ${last}`, ...tableOf([...operations, { operation: 'All', ...total }])] : [];
  const lines = [
    ...(body.length > 0 ? body : [`No calls${all.length > 0 ? ' in that period' : ` are recorded in ${dataDir}`}.`]),
    ...(total.failed > 0 ? [`Failures: ${describeFailures(total)}`] : []),
    ...(unreadable > 0 ? [`Lines that could not be read: ${unreadable}`] : []),
    ...(usageLedger ? [] : ['The ledger is off. The usageLedger option turns it on.']),
  ];
  return { text: lines.join('\n'), json: { first, last, ...total, operations, unreadable } };
}

/** A date or a time without a zone is local. */
function timeOf(flag: string, text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([mhdw])$/.exec(text) ?? [];
  const unitMs = UNIT_MS[unit];
  if (unitMs !== undefined) return Date.now() - Number(amount) * unitMs;
  if (z.iso.date().safeParse(text).success) return Date.parse(`${text}T00:00`);
  if (z.iso.datetime({ local: true, offset: true }).safeParse(text).success) return Date.parse(text);
  const remedy = 'Give a span such as 30m, 24h, 7d or 2w, or a date such as 2026-03-01 or 2026-03-01T14:30.';
  throw new TillerError('invalid_input', `${flag} is ${JSON.stringify(text)}. ${remedy}`);
}

function groupedBy(calls: Usage[], field: 'operation' | 'outcome'): Map<string, Usage[]> {
  const groups = new Map<string, Usage[]>();
  for (const call of calls) {
    const group = groups.get(call[field]) ?? [];
    group.push(call);
    groups.set(call[field], group);
  }
  return groups;
}

function sumOf(calls: Usage[]): Sum {
  const durations = calls.map(({ ms }) => ms).sort((a, b) => a - b);
  const percentile = (share: number): number => durations[Math.ceil(durations.length * share) - 1] ?? 0;
  const outcomes = Object.fromEntries([...groupedBy(calls, 'outcome')].map(([outcome, own]) => [outcome, own.length]));
  return {
    calls: calls.length,
    failed: calls.length - (outcomes.ok ?? 0),
    medianMs: percentile(0.5),
    p95Ms: percentile(0.95),
    totalMs: durations.reduce((total, ms) => total + ms, 0),
    outcomes,
  };
}

function tableOf(sums: (Sum & { operation: string })[]): string[] {
  const header = ['Operation', 'Calls', 'Failed', 'Median ms', '95% ms', 'Total s'];
  const cellsOf = ({ operation, calls, failed, medianMs, p95Ms, totalMs }: (typeof sums)[number]): string[] =>
    [operation, calls, failed, medianMs, p95Ms, (totalMs / 1000).toFixed(1)].map(String);
  const rows = [header, ...sums.map(cellsOf)];
  const widths = header.map((_title, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const padded = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0);
  return rows.map((row) => row.map(padded).join('  '));
}

function describeFailures({ outcomes }: Sum): string {
  const failures = Object.entries(outcomes).filter(([outcome]) => outcome !== 'ok');
  return failures
    .sort(([, a], [, b]) => b - a)
    .map(([outcome, count]) => `${outcome} ${count}`)
    .join(', ');
}
