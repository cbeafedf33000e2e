import { execFile } from 'node:child_process';
import { TillerError } from '../../protocol/errors';

/** Long enough for a person to answer the keychain's own question. */
const LIMIT_MS = 60_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

export const KEYCHAIN_TITLE = 'the system keychain';

export interface KeychainProgram {
  file: string;
  /** What a person can do if it does not work. */
  remedy: string;
  /** Whether a failure only means that there is no such entry. */
  isAbsence(exitCode: number, errorOutput: string): boolean;
}

/** Returns the program's output, or undefined if it found no entry. Others can read arguments, so values go in `input`. */
export function runKeychain(program: KeychainProgram, args: string[], input = ''): Promise<string | undefined> {
  const options = { timeout: LIMIT_MS, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
  return new Promise((resolve, reject) => {
    const child = execFile(program.file, args, options, (error, output, errorOutput) => {
      if (!error) resolve(output);
      else if (typeof error.code === 'number' && program.isAbsence(error.code, errorOutput)) resolve(undefined);
      else if (error.code === 'ENOENT') reject(noKeychain(program, `${program.file} is not installed`));
      else if (error.killed) reject(noKeychain(program, 'it did not answer within a minute'));
      else reject(noKeychain(program, errorOutput.trim().split(/\r?\n/, 1).join('') || `${program.file} failed`));
    });
    // A program that ends without reading has its own complaint.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

function noKeychain({ remedy }: KeychainProgram, cause: string): TillerError {
  const message = `No system keychain can be used (${cause}), and Tiller keeps no secret in a plain file. ${remedy}`;
  return new TillerError('no_keychain', message);
}
