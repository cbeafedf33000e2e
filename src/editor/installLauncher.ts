import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type * as vscode from 'vscode';
import writeFileAtomic from 'write-file-atomic';
import { forBatch, forShell } from '../policy/quoting';

interface Launch {
  cliFile: string;
  /** How the folder of each installed version begins. */
  versionsPrefix: string;
  dataDir: string;
}

/**
 * Writes `tiller`, which runs the extension's own copy on the editor's Node.js, and returns its path. Agents'
 * configurations name that path, so it holds no version. An update deletes the old version's folder, and an agent may
 * start before the new version has written the file again: it then takes the version that is there.
 */
export async function installLauncher(context: vscode.ExtensionContext, dataDir: string): Promise<string> {
  const file = join(context.globalStorageUri.fsPath, 'bin', 'tiller');
  const launch: Launch = {
    cliFile: context.asAbsolutePath(join('dist', 'cli.js')),
    versionsPrefix: join(dirname(context.extensionPath), `${context.extension.id}-`),
    dataDir,
  };
  await mkdir(dirname(file), { recursive: true });
  await writeFileAtomic(file, shellScript(launch), { mode: 0o755 });
  if (process.platform !== 'win32') return file;
  await writeFileAtomic(`${file}.cmd`, batchScript(launch));
  return `${file}.cmd`;
}

function shellScript({ cliFile, versionsPrefix, dataDir }: Launch): string {
  return [
    '#!/bin/sh',
    `cli=${forShell(cliFile)}`,
    `[ -f "$cli" ] || for cli in ${forShell(versionsPrefix)}*/dist/cli.js; do :; done`,
    `[ -n "$TILLER_DATA_DIR" ] || export TILLER_DATA_DIR=${forShell(dataDir)}`,
    `ELECTRON_RUN_AS_NODE=1 exec ${forShell(process.execPath)} "$cli" "$@"`,
    '',
  ].join('\n');
}

function batchScript({ cliFile, versionsPrefix, dataDir }: Launch): string {
  return [
    '@echo off',
    'setlocal',
    `set "cli=${forBatch(cliFile)}"`,
    `if not exist "%cli%" for /d %%v in ("${forBatch(versionsPrefix)}*") do set "cli=%%~v\\dist\\cli.js"`,
    `if not defined TILLER_DATA_DIR set "TILLER_DATA_DIR=${forBatch(dataDir)}"`,
    'set ELECTRON_RUN_AS_NODE=1',
    `"${forBatch(process.execPath)}" "%cli%" %*`,
    '',
  ].join('\r\n');
}
