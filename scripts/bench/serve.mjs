import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PROJECT_DIR } from '../run.mjs';

/** Runs `tiller serve` in a folder of its own, and lends its dashboard's address and a way to post to its routes. */
export async function withTiller(use, ownFlags = []) {
  const folder = await mkdtemp(join(tmpdir(), 'tiller-bench-'));
  const flags = ['--port', '0', '--data-dir', folder, '--allowed-hosts', '127.0.0.1', '--log-level', 'error'];
  const probe = ['--expose-gc', '--require', join(import.meta.dirname, 'heapProbe.cjs')];
  const child = spawn(process.execPath, [...probe, join(PROJECT_DIR, 'dist/cli.js'), 'serve', ...flags, ...ownFlags], {
    cwd: folder,
    env: { ...process.env, XDG_CONFIG_HOME: join(folder, 'config') },
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const exited = once(child, 'exit');
  try {
    const [dashboardUrl] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
    if (typeof dashboardUrl !== 'string') throw new Error('tiller serve ended before it printed its address.');
    const { origin, hash } = new URL(dashboardUrl);
    const headers = { authorization: `Bearer ${hash.replace('#token=', '')}` };
    const post = async (path, input) => {
      const response = await fetch(origin + path, { method: 'POST', headers, body: JSON.stringify(input) });
      const body = await response.json();
      if (!response.ok) throw new Error(body.error.message);
      return body;
    };
    const heapBytes = async () => {
      child.send('measure');
      return (await once(child, 'message'))[0];
    };
    return await use({ dashboardUrl, post, origin, headers, dataDir: folder, pid: child.pid, heapBytes });
  } finally {
    child.kill();
    await exited;
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
