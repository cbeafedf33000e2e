import { Console } from 'node:console';
import { finished } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from 'commander';
import { joinRuntime } from '../runtime/joinRuntime';
import { cliHost } from './cliHost';
import { joinRequest } from './joinRequest';
import { surviveStrayRejections, untilOrphaned, untilSignal } from './lifetime';
import { optionsOf } from './optionFlags';

/** Lets the requests that came just before the end of input, as from a shell's pipe, be answered if they are quick. */
const LAST_ANSWERS_MS = 100;

export async function mcp(command: Command): Promise<void> {
  // Standard output is the protocol's alone, whatever a library prints.
  globalThis.console = new Console(process.stderr);
  const { options, log } = optionsOf(command);
  surviveStrayRejections(log);
  const stop = untilClientLeaves();
  const request = joinRequest(command, options);
  const joined = request && (await joinRuntime(request, log));
  if (joined) await (await import('./mcpRelay')).serveJoinedMcp(joined, request, log, stop);
  else await (await import('./ownMcp')).serveOwnMcp(options, cliHost(log), stop);
  process.exit(0);
}

function untilClientLeaves(): Promise<unknown> {
  const inputEnded = Promise.allSettled([finished(process.stdin, { writable: false })]).then(() =>
    delay(LAST_ANSWERS_MS),
  );
  const outputBroke = new Promise((resolve) => process.stdout.on('error', resolve));
  return Promise.race([inputEnded, outputBroke, untilSignal(), untilOrphaned()]);
}
