import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { scrubSecrets } from '../../runtime/logger';
import { endWindowsTree } from '../../sources/endWindowsTree';
import { notify, SHOW_LOG } from '../notify';
import { withoutLinks } from '../plainText';
import type { Workbench } from './action';
import { withProgress } from './asPerson';

/** Runs `tiller install-browser`, whose last line gives the outcome or the remedy. */
export async function installBrowser({ context, runtime, channel }: Workbench): Promise<void> {
  const { executablePath } = await runtime.requireOptions();
  const chosen = executablePath ? ['--executable-path', executablePath] : [];
  await withProgress('Installing a browser', async (signal, report) => {
    const child = spawn(
      process.execPath,
      [context.asAbsolutePath(join('dist', 'cli.js')), 'install-browser', ...chosen],
      {
        cwd: homedir(),
        env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
        stdio: ['ignore', 'pipe', 'pipe'],
        // In a process group of its own, so that Cancel reaches the download too.
        detached: process.platform !== 'win32',
      },
    );
    let lastLine = '';
    for (const stream of [child.stdout, child.stderr]) {
      createInterface(stream).on('line', (line) => {
        if (!line.trim()) return;
        lastLine = scrubSecrets(stripVTControlCharacters(line).trim());
        channel.info(lastLine);
        report(withoutLinks(lastLine));
      });
    }
    signal.addEventListener('abort', () => endWithChildren(child));
    await once(child, 'close');
    if (signal.aborted) return;
    if (child.exitCode === 0) notify('information', lastLine);
    else notify('error', `No browser was installed. ${lastLine.replace(/^\w+_\w+: /, '')}`, [SHOW_LOG]);
  });
}

function endWithChildren(child: ChildProcess): void {
  const { pid, exitCode } = child;
  if (pid === undefined || exitCode !== null) return;
  if (process.platform === 'win32') endWindowsTree(pid, () => child.kill());
  else process.kill(-pid);
}
