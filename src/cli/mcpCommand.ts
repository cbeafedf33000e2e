import { Console } from 'node:console';
import { randomUUID } from 'node:crypto';
import { finished } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from 'commander';
import { TillerError } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import type { Options } from '../protocol/options';
import { resolveTypedPath } from '../runtime/config/optionText';
import { awaitRuntime, type JoinedRuntime, type JoinRequest } from '../runtime/joinRuntime';
import { cliHost } from './cliHost';
import { joinRequest } from './joinRequest';
import { surviveStrayFailures, untilOrphaned, untilSignal, untilUnchanged } from './lifetime';
import { optionsOf } from './optionFlags';

/** Lets the requests that came just before the end of input, as from a shell's pipe, be answered if they are quick. */
const LAST_ANSWERS_MS = 100;
/** An editor starts its MCP servers before its extensions. */
const WINDOW_WAIT_MS = 15_000;

/** Long enough for an editor window to reload. */
const REJOIN_MS = 5000;

interface Flags {
  workspace?: string;
  waitForWindow?: boolean;
  idleExitMs?: string;
}

interface Link {
  runtime: JoinedRuntime;
  findAgain: () => Promise<JoinedRuntime>;
}

export async function mcp(command: Command): Promise<void> {
  // Standard output is the protocol's alone, whatever a library prints.
  globalThis.console = new Console(process.stderr);
  const { workspace, idleExitMs } = command.opts<Flags>();
  if (workspace !== undefined) enterWorkspace(workspace);
  const { options, log } = optionsOf(command);
  surviveStrayFailures(log);
  const stop = Promise.race([untilClientLeaves(), untilIdle(idleExitMs)]);
  const link = await linkToRuntime(command, options, log);
  if (link) await (await import('./mcpRelay')).serveJoinedMcp(link.runtime, link.findAgain, log, stop);
  else await (await import('./ownMcp')).serveOwnMcp(options, cliHost(log), stop);
  process.exit(0);
}

/** Undefined if this process is to run a runtime of its own. */
async function linkToRuntime(command: Command, options: Options, log: Logger): Promise<Link | undefined> {
  const clientId = randomUUID();
  if (options.remote) {
    const { joinRemote } = await import('../runtime/remote/joinRemote');
    const join = (): Promise<JoinedRuntime> => joinRemote(options, clientId);
    return { runtime: await join(), findAgain: join };
  }
  const wanted = joinRequest(command, options);
  if (!wanted) return undefined;
  const request = { ...wanted, clientId };
  const runtime = await awaitRuntime(request, log, command.opts<Flags>().waitForWindow ? WINDOW_WAIT_MS : 0);
  return runtime && { runtime, findAgain: () => successorOf(runtime, request, log) };
}

/** Another window's runtime may hold the folder too, but its person and its rules are not this one's. */
async function successorOf({ root }: JoinedRuntime, request: JoinRequest, log: Logger): Promise<JoinedRuntime> {
  const runtime = await awaitRuntime({ ...request, root }, log, REJOIN_MS);
  if (runtime) return runtime;
  throw new TillerError(
    'session_gone',
    `The editor window or tiller serve that ran your browser has closed. Open ${root} ` +
      'there again and repeat the call, or restart this MCP server to give it a browser of its own.',
  );
}

/** Reading the input here would take it from the protocol, so only its count of bytes is looked at. */
function untilIdle(typed = '0'): Promise<void> {
  if (!/^\d{1,9}$/.test(typed)) {
    throw new TillerError('invalid_input', '--idle-exit-ms takes a whole number. 0 means never.');
  }
  const limitMs = Number(typed);
  if (limitMs === 0) return new Promise(() => undefined);
  return untilUnchanged(() => process.stdin.bytesRead + process.stdout.bytesWritten, limitMs);
}

function enterWorkspace(typed: string): void {
  try {
    process.chdir(resolveTypedPath(typed, process.cwd()));
  } catch (error) {
    const cause = `--workspace is ${JSON.stringify(typed)}, which is not a folder that can be opened.`;
    throw new TillerError('invalid_config', `${cause} Name your project's folder, or leave it out.`, { cause: error });
  }
}

function untilClientLeaves(): Promise<unknown> {
  const inputEnded = Promise.allSettled([finished(process.stdin, { writable: false })]).then(() =>
    delay(LAST_ANSWERS_MS),
  );
  const outputBroke = new Promise((resolve) => process.stdout.on('error', resolve));
  return Promise.race([inputEnded, outputBroke, untilSignal(), untilOrphaned()]);
}
