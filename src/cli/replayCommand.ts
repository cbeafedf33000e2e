import type { Command } from 'commander';
import * as z from 'zod';
import { TillerError } from '../protocol/errors';
import { SECRET_VARIABLE_PREFIX } from '../protocol/secretVariables';
import { gapsOf, requireSteps, secretNamesOf } from '../recording/playable';
import { differenceLines, verdictOf } from '../recording/replay/reportLines';
import { withoutVault } from '../recording/vaultPlaceholders';
import { resolveTypedPath } from '../runtime/config/optionText';
import { readRunFile } from '../store/runFile';
import { printResult, type Printable } from './printResult';
import { withTools } from './toolRunner';

/** The replay was made, and the page did not do as recorded. Any other failure gives 1. */
const DIFFERS_EXIT_CODE = 2;

const reportSchema = z.object({
  steps: z.int(),
  played: z.int(),
  differences: z.array(
    z.object({
      step: z.int(),
      what: z.string(),
      kind: z.enum(['failed', 'mended', 'fault', 'changed']),
      text: z.string(),
    }),
  ),
});

export function replay(file: string, command: Command): Promise<void> {
  const { json = false } = command.opts<{ json?: boolean }>();
  return printResult(replayFile(resolveTypedPath(file, process.cwd()), command), json);
}

async function replayFile(path: string, command: Command): Promise<Printable> {
  // Read here too, so that a bad file starts no browser, and only the variables that it names are passed on.
  const recorded = await readRunFile(path);
  requireSteps(recorded);
  const withVariables = withoutVault(recorded, (name) => variableFor(name) !== undefined);
  const secrets = secretsFromVariables(secretNamesOf(withVariables));
  const { profile } = command.opts<{ profile?: string }>();
  const input = { action: 'replay', path, secrets, profile };
  const { data } = await withTools(command, (run) => run('browser_trace', input), {
    showsProgress: process.stderr.isTTY,
  });
  const report = reportSchema.parse(data);
  const same = report.differences.length === 0;
  if (!same) process.exitCode = DIFFERS_EXIT_CODE;
  const lines = [verdictOf(report), ...differenceLines(report.differences), ...(same ? [] : gapsOf(recorded))];
  return { text: lines.join('\n'), json: { same, ...report, untrustedContent: true } };
}

function variableFor(name: string): string | undefined {
  return process.env[SECRET_VARIABLE_PREFIX + name];
}

function secretsFromVariables(names: string[]): string[] {
  const missing = names.filter((name) => variableFor(name) === undefined).map((name) => SECRET_VARIABLE_PREFIX + name);
  if (missing.length === 0) return names.map((name) => `${name}=${variableFor(name)}`);
  throw new TillerError('invalid_input', `The run has placeholders. Set ${missing.join(', ')}, and try again.`);
}
