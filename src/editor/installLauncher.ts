import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type * as vscode from 'vscode';
import writeFileAtomic from 'write-file-atomic';
import { batchScript, shellScript, type Launch } from './launcherScripts';

/**
 * Writes `tiller`, which runs the extension's own copy on the editor's Node.js, and returns its path. Agents'
 * configurations name that path, so it holds no version. An update deletes the old version's folder, and an agent may
 * start before the new version has written the file again: it then takes the version that is there.
 */
export async function installLauncher(context: vscode.ExtensionContext, dataDir: string): Promise<string> {
  const file = join(context.globalStorageUri.fsPath, 'bin', 'tiller');
  const launch: Launch = {
    node: process.execPath,
    cliFile: context.asAbsolutePath(join('dist', 'cli.js')),
    versionsPrefix: join(dirname(context.extensionPath), `${context.extension.id}-`),
    dataDir,
  };
  await mkdir(dirname(file), { recursive: true });
  await writeFileAtomic(file, shellScript(launch), { mode: 0o755 });
  if (process.platform !== 'win32') return file;
  await writeFileAtomic(`${file}.cmd`, batchScript(launch, homedir()));
  return `${file}.cmd`;
}
