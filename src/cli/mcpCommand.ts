import { Console } from 'node:console';
import { randomUUID } from 'node:crypto';
import { finished } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from 'commander';
import { TillerError } from '../protocol/errors';
import { resolveTypedPath } from '../runtime/config/optionText';
import { awaitRuntime } from '../runtime/joinRuntime';
import { cliHost } from './cliHost';
import { joinRequest } from './joinRequest';
import { surviveStrayRejections, untilOrphaned, untilSignal } from './lifetime';
import { optionsOf } from './optionFlags';

/** Lets the requests that came just before the end of input, as from a shell's pipe, be answered if they are quick. */
const LAST_ANSWERS_MS = 100;
/** An editor starts its MCP servers before its extensions. */
const WINDOW_WAIT_MS = 15_000;

export async function mcp(command: Command): Promise<void> {
  // Standard output is the protocol's alone, whatever a library prints.
  globalThis.console = new Console(process.stderr);
  const { workspace, waitForWindow } = command.opts<{ workspace?: string; waitForWindow?: boolean }>();
  if (workspace !== undefined) enterWorkspace(workspace);
  const { options, log } = optionsOf(command);
  surviveStrayRejections(log);
  const stop = untilClientLeaves();
  const wanted = joinRequest(command, options);
  const request = wanted && { ...wanted, clientId: randomUUID() };
  const joined = request && (await awaitRuntime(request, log, waitForWindow ? WINDOW_WAIT_MS : 0));
  if (joined) await (await import('./mcpRelay')).serveJoinedMcp(joined, request, log, stop);
  else await (await import('./ownMcp')).serveOwnMcp(options, cliHost(log), stop);
  process.exit(0);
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
