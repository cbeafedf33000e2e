import { readFile } from 'node:fs/promises';
import { text as readAll } from 'node:stream/consumers';
import type { Command } from 'commander';
import type { Reply } from '../commands/command';
import { messageOf, TillerError } from '../protocol/errors';
import { resolveTypedPath } from '../runtime/config/optionText';
import { stickyRunner } from './execRuntime';
import { printResult, type Printable } from './printResult';
import { withRunner, type RunTool } from './toolRunner';

interface Flags {
  eval?: string;
  file?: string;
  session?: string;
  timeoutMs?: string;
  json?: boolean;
}

export function exec(action: string | undefined, command: Command): Promise<void> {
  const flags = command.opts<Flags>();
  const running = async (): Promise<Printable> => {
    const work = await workFor(action, flags);
    const runner = await stickyRunner(command, { mayStart: action !== 'list' && action !== 'reset' });
    const { text, data, image } = runner ? await withRunner(runner, work) : NO_SESSIONS;
    return { text, json: { ...data, text, image } };
  };
  return printResult(running(), flags.json ?? false);
}

const NO_SESSIONS: Reply = { text: 'No sessions are open.', data: { sessions: [] } };

async function workFor(action: string | undefined, flags: Flags): Promise<(run: RunTool) => Promise<Reply>> {
  const { session, timeoutMs } = flags;
  if (action === 'new') return (run) => run('browser_session', { action: 'create' });
  if (action === 'list') return (run) => run('browser_session', { action: 'list' });
  if (action === 'reset') return (run) => run('browser_session', { action: 'close', session });
  const code = action === undefined ? await codeOf(flags) : undefined;
  if (code !== undefined) return (run) => run('browser_execute', { code, session, timeoutMs });
  throw new TillerError('invalid_input', 'Give code with -e CODE or -f FILE, or one of new, list and reset.');
}

async function codeOf({ eval: typed, file }: Flags): Promise<string | undefined> {
  if (file === undefined) return typed;
  if (file === '-') return readAll(process.stdin);
  return readFile(resolveTypedPath(file, process.cwd()), 'utf8').catch((error: unknown) => {
    throw new TillerError('invalid_input', `Could not read ${file}: ${messageOf(error)}. Check its path.`);
  });
}
