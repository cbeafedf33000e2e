import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import type { Command } from 'commander';
import { TillerError } from '../protocol/errors';
import { joinRuntime, leaveRuntime } from '../runtime/joinRuntime';
import { ignoreMissing } from '../store/plainFiles';
import { storageFailure } from '../store/storageFailure';
import { joinedRunner } from './joinedRunner';
import { joinRequest } from './joinRequest';
import { flagsGivenTo, optionsOf } from './optionFlags';
import type { ToolRunner } from './toolRunner';

/**
 * A caller that is the same for every `tiller exec` in this folder, in a runtime that outlives the command. That is one
 * which an earlier `tiller exec` left, else the folder's own, or else a new one in the background.
 */
export async function stickyRunner(
  command: Command,
  { mayStart }: { mayStart: boolean },
): Promise<ToolRunner | undefined> {
  const { options, log } = optionsOf(command);
  const digest = createHash('sha256').update(process.cwd()).digest('hex');
  const sticky = { clientId: asUuid(digest), stays: true };
  // Only these commands look here, so no other agent joins a runtime for which they turned snippets on.
  const folder = join(options.dataDir, 'exec', digest.slice(0, 16));
  await mkdir(folder, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw storageFailure(folder, error);
  });
  const apart = { ...sticky, dataDir: options.dataDir, tools: options.tools, folder, isExactRoot: true };
  const usual = joinRequest(command, options);

  const flags = flagsGivenTo(command).filter((flag) => !/^--(allow-execute|allow-root|data-dir=)/.test(flag));
  const flagsFile = join(folder, 'flags');
  const flagsDigest = createHash('sha256').update(JSON.stringify(flags)).digest('hex');

  let runtime = await joinRuntime(apart, log);
  if (runtime && flags.length > 0 && (await readFile(flagsFile, 'utf8').catch(ignoreMissing)) !== flagsDigest) {
    await leaveRuntime(runtime);
    const remedy = 'Leave them out, or close its sessions with tiller exec reset and wait five seconds.';
    throw new TillerError('invalid_input', `This folder's runtime was started with other flags. ${remedy}`);
  }
  runtime ??= usual && (await joinRuntime({ ...usual, ...sticky }, log));
  if (!runtime && mayStart) {
    if (!options.allowExecute) {
      throw new TillerError('forbidden', 'Snippets have all your rights, so they are off. Pass --allow-execute.');
    }
    await writeFile(flagsFile, flagsDigest);
    await startInBackground([...flagsGivenTo(command), '--port=0', `--for-exec=${folder}`]);
    runtime = await joinRuntime(apart, log);
  }
  return runtime && joinedRunner(runtime, log, () => undefined);
}

/** A runtime takes only a UUID for a client's id, so the digits of the version and the variant are put in. */
function asUuid(hex: string): string {
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

async function startInBackground(flags: string[]): Promise<void> {
  const child = spawn(process.execPath, [join(__dirname, 'cli.js'), 'serve', ...flags], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  // Its standard error ends only if it does.
  const complaint = readAll(child.stderr).catch(() => '');
  const failure = await Promise.race([once(child.stdout, 'data').then(() => undefined), complaint]);
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  child.unref();
  if (failure !== undefined) throw new TillerError('launch_failed', `The runtime did not start. ${failure.trim()}`);
}
