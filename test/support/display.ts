import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';

/** An X11 screen with a window manager. */
export async function startDisplay() {
  const screen = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-noreset', '-screen', '0', '1600x1000x24']);
  const display = `:${String(await once(screen.stdout, 'data')).trim()}`;
  const env = { ...process.env, DISPLAY: display };
  const manager = spawn('openbox', ['--startup', 'echo ready'], { env });
  await once(manager.stdout, 'data');
  return {
    display,
    xdotool: async (...args: string[]) => (await promisify(execFile)('xdotool', args, { env })).stdout.trim(),
    close: () => [manager, screen].forEach((program) => program.kill()),
  };
}
