import { text as readAll } from 'node:stream/consumers';
import type { Command } from 'commander';
import { placeOfFault } from '../faces/http/placeOfFault';
import { TillerError } from '../protocol/errors';
import { printResult, type Printable } from './printResult';
import { withTools } from './toolRunner';

const EXAMPLE = 'Give name=value pairs, one JSON object, or - for JSON on standard input.';

export function callTool(tool: string, args: string[], command: Command): Promise<void> {
  const { json = false, open } = command.opts<{ json?: boolean; open?: string }>();
  const calling = async (): Promise<Printable> => {
    const input = await inputOf(args);
    const { text, data, image } = await withTools(
      command,
      async (run) => {
        if (open !== undefined) await run('browser_navigate', { url: open });
        return run(/^(browser|quick)_/.test(tool) ? tool : `browser_${tool}`, input);
      },
      { showsProgress: process.stderr.isTTY },
    );
    const hint = image ? '\nThe picture is in the output of --json. To save it, pass path=FILE.' : '';
    return { text: text + hint, json: { ...data, text, image } };
  };
  return printResult(calling(), json);
}

async function inputOf(args: string[]): Promise<Record<string, unknown>> {
  const [only] = args.length === 1 ? args : [];
  if (only === '-') return parseObject(await readAll(process.stdin));
  if (only?.trimStart().startsWith('{')) return parseObject(only);
  // Values stay text. The tool reads a number, a list or true from it where it takes one.
  const pairs = args.map((arg, index) => {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(arg) ?? [];
    if (name === undefined) throw new TillerError('invalid_input', `Argument ${index + 1} has no name. ${EXAMPLE}`);
    return [name, value] as const;
  });
  return Object.fromEntries(pairs);
}

function parseObject(text: string): Record<string, unknown> {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    throw new TillerError('invalid_input', `The input is not valid JSON${placeOfFault(text)}. ${EXAMPLE}`);
  }
  if (typeof parsed === 'object' && parsed !== null && !Array.isArray(parsed)) return { ...parsed };
  throw new TillerError('invalid_input', `The input is not a JSON object. ${EXAMPLE}`);
}
