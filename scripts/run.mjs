import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

export const PROJECT_DIR = fileURLToPath(new URL('..', import.meta.url));
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Runs a program in the project's folder, passes signals on to it, and rejects unless it succeeds. */
export async function run(program, args) {
  const child = spawn(program, args, { cwd: PROJECT_DIR, stdio: 'inherit' });
  const forward = (signal) => child.kill(signal);
  for (const signal of SIGNALS) process.on(signal, forward);
  try {
    const [code, signal] = await once(child, 'exit');
    if (code !== 0) throw new Error(`${[program, ...args].join(' ')} ended with ${signal ?? `exit code ${code}`}.`);
  } finally {
    for (const signal of SIGNALS) process.off(signal, forward);
  }
}

export function runNode(...args) {
  return run(process.execPath, args);
}
