import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import type { Command } from 'commander';
import * as z from 'zod';
import { within } from '../../protocol/within';
import { resolveTypedPath } from '../../runtime/config/optionText';
import { findBrowser } from '../../sources/findBrowser';
import { checkRoot, isRoot } from '../../sources/launchedSource';
import { launchFailure } from '../../sources/launchFailure';
import { bridgeDir } from '../../store/bridgePairing';
import { ignoreMissing, parseJson } from '../../store/plainFiles';
import { optionsOf } from '../optionFlags';
import { installExtension, numbered, pairingSteps } from './extensionFolder';

/** A browser that cannot start says so within this. */
const EARLY_EXIT_MS = 1500;

const localStateSchema = z.object({
  profile: z.object({ info_cache: z.record(z.string(), z.object({ name: z.string() })) }),
});

/** The browser is the person's from then on: it outlives this command, and has none of a session's limits. */
export async function launch(command: Command): Promise<void> {
  const { options } = optionsOf(command);
  const { userDataDir = 'default', profileDirectory } = command.opts<{
    userDataDir?: string;
    profileDirectory?: string;
  }>();
  checkRoot(options);
  const [executable, extension] = await Promise.all([
    findBrowser(options.executablePath),
    installExtension(options.dataDir),
  ]);
  const isName = /^\w[\w -]*$/.test(userDataDir);
  const folder = isName
    ? join(bridgeDir(options.dataDir), 'browsers', userDataDir)
    : resolveTypedPath(userDataDir, process.cwd());
  const args = [
    `--user-data-dir=${folder}`,
    ...(profileDirectory === undefined
      ? []
      : [`--profile-directory=${await folderOfProfile(folder, profileDirectory)}`]),
    `--load-extension=${extension}`,
    '--no-first-run',
    '--no-default-browser-check',
    ...(isRoot() ? ['--no-sandbox'] : []),
    ...options.chromiumArgs,
  ];
  const child = spawn(executable, args, { detached: true, stdio: ['ignore', 'ignore', 'pipe'] });
  const output = readAll(child.stderr).catch(() => '');
  const [code] = (await within<unknown[]>(EARLY_EXIT_MS, once(child, 'exit'))) ?? [0];
  if (code !== 0) throw launchFailure(executable, 'it ended at once', (await within(EARLY_EXIT_MS, output)) ?? '');
  child.stderr.destroy();
  child.unref();

  console.log(`Started ${executable} (process ${String(child.pid)}) on ${folder}.`);
  if (/^(google.chrome|chrome\.exe)/i.test(basename(executable))) {
    console.log(`Google Chrome ignores a request to load an extension. Use Load unpacked on ${extension}, once.`);
  }
  console.log(`If it is not paired yet:\n${numbered(await pairingSteps(options))}`);
}

/** People know a profile as "Work", and Chromium as "Profile 2". */
async function folderOfProfile(userDataDir: string, typed: string): Promise<string> {
  const text = await readFile(join(userDataDir, 'Local State'), 'utf8').catch(ignoreMissing);
  const profiles = Object.entries(localStateSchema.safeParse(parseJson(text ?? '')).data?.profile.info_cache ?? {});
  const isTyped = (name: string): boolean => name.toLowerCase() === typed.toLowerCase();
  return (profiles.find(([folder]) => isTyped(folder)) ?? profiles.find(([, { name }]) => isTyped(name)))?.[0] ?? typed;
}
