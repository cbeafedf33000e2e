import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

const forShell = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
const forBatch = (text: string): string => `"${text.replaceAll('%', '%%')}"`;

/** Writes `tiller`, which runs the extension's own copy on the editor's Node.js, so nothing else need be installed. */
export async function writeLauncher(folder: string, cliFile: string): Promise<void> {
  const command = [process.execPath, cliFile];
  await mkdir(folder, { recursive: true });
  const script = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${command.map(forShell).join(' ')} "$@"\n`;
  await writeFileAtomic(join(folder, 'tiller'), script, { mode: 0o755 });
  if (process.platform !== 'win32') return;
  const batch = ['@echo off', 'setlocal', 'set ELECTRON_RUN_AS_NODE=1', `${command.map(forBatch).join(' ')} %*`, ''];
  await writeFileAtomic(join(folder, 'tiller.cmd'), batch.join('\r\n'));
}
