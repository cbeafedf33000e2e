import { execFile } from 'node:child_process';
import { win32 } from 'node:path';

/** Windows has no process groups. `onDone` is called whether or not it worked. */
export function endWindowsTree(pid: number, onDone: () => void): void {
  // By its bare name, Windows would look for the program in the working folder first.
  const taskkill = win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  execFile(taskkill, ['/pid', String(pid), '/t', '/f'], { windowsHide: true }, onDone);
}
