import { existsSync, readlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { hasCode } from '../protocol/errors';
import { ignoreMissing } from './plainFiles';

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

export function thisMachine(): string {
  const namespace = '/proc/self/ns/pid';
  return existsSync(namespace) ? `${hostname()} ${readlinkSync(namespace)}` : hostname();
}

export async function startOf(pid: number): Promise<string | undefined> {
  const status = await readFile(`/proc/${pid}/stat`, 'utf8').catch(ignoreMissing);
  // After the command's name come the state and, 19 fields on, the start time: see proc_pid_stat(5).
  const fields = status?.slice(status.lastIndexOf(')') + 2).split(' ');
  return fields?.[0] === 'Z' ? undefined : fields?.[19];
}
