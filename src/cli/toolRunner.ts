import type { Command } from 'commander';
import type { Reply } from '../commands/command';
import { TillerError } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import { joinRuntime } from '../runtime/joinRuntime';
import { cliHost } from './cliHost';
import { joinRequest } from './joinRequest';
import { untilSignal } from './lifetime';
import { optionsOf } from './optionFlags';
import { printProgress } from './printResult';

/** Calls a tool, and throws its `TillerError`. */
export type RunTool = (name: string, input?: Record<string, unknown>) => Promise<Reply>;

export type OnProgress = (message: string) => void;

/** One caller's way to the tools. Closing it closes the sessions that it made. */
export interface ToolRunner {
  readonly run: RunTool;
  close(): Promise<void>;
}

/** Lends a command the tools of this folder's runtime, or else of its own, and leaves no session behind. */
export async function withTools<Result>(
  command: Command,
  work: (run: RunTool) => Promise<Result>,
  { showsProgress } = { showsProgress: true },
): Promise<Result> {
  const signalled = untilSignal();
  return withRunner(await openRunner(command, showsProgress ? printProgress : () => undefined), work, signalled);
}

export async function withRunner<Result>(
  runner: ToolRunner,
  work: (run: RunTool) => Promise<Result>,
  signalled = untilSignal(),
): Promise<Result> {
  const interrupted = signalled.then((exitCode) => {
    process.exitCode = exitCode;
    throw new TillerError('cancelled', 'The command was interrupted.');
  });
  try {
    return await Promise.race([work(runner.run), interrupted]);
  } finally {
    await runner.close();
  }
}

async function openRunner(command: Command, onProgress: OnProgress): Promise<ToolRunner> {
  const { options, log } = optionsOf(command);
  const request = joinRequest(command, options);
  const joined = options.remote
    ? await (await import('../runtime/remote/joinRemote')).joinRemote(options)
    : request && (await joinRuntime(request, log));
  if (joined) return (await import('./joinedRunner')).joinedRunner(joined, log, onProgress);
  // A session that opens and closes is a server's news, and only noise beside one command's output.
  const quietLog: Logger = { ...log, info: (message, fields) => log.debug(message, fields) };
  return (await import('./ownRunner')).ownRunner(options, cliHost(quietLog), onProgress);
}
