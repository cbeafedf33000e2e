import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'esbuild';
import { onTestFinished } from 'vitest';
import { temporaryFolder } from '../egress/fixtures';

/** Runs runtimeProcess.ts, and waits for its report. */
export async function startRuntime(request, spawnOptions = {}) {
  const folder = temporaryFolder();
  const outfile = join(folder, 'runtime.cjs');
  const entryPoints = [join(import.meta.dirname, 'runtimeProcess.ts')];
  await build({ entryPoints, outfile, bundle: true, platform: 'node', external: ['playwright-core'] });
  for (const path of [folder, outfile]) chmodSync(path, 0o755);

  const child = spawn(process.execPath, [outfile, JSON.stringify(request)], {
    cwd: folder,
    stdio: ['pipe', 'pipe', 'inherit'],
    ...spawnOptions,
  });
  const exited = once(child, 'exit');
  const stop = async (signal?) => {
    if (signal) child.kill(signal);
    else child.stdin.end();
    await exited;
  };
  onTestFinished(() => stop());
  const [line] = await once(createInterface(child.stdout), 'line');
  return { ...JSON.parse(line), pid: child.pid, stop };
}
