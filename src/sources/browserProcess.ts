import { type ChildProcess, spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { CdpConnection } from '../cdp/cdpConnection';
import { CdpError } from '../cdp/cdpSession';
import { PipeTransport } from '../cdp/pipeTransport';
import { hasCode } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import { within } from '../protocol/within';
import { endWindowsTree } from './endWindowsTree';
import { launchFailure } from './launchFailure';

const LAUNCH_TIMEOUT_MS = 30_000;
const LAST_WORDS_MS = 1000;
const MAX_OUTPUT_CHARS = 16_000;

/** One Chromium with its children. It also exits by itself when this process dies, because its pipe closes. */
export class BrowserProcess {
  readonly connection: CdpConnection;
  readonly #executable: string;
  readonly #child: ChildProcess;
  readonly #exited: Promise<string>;
  readonly #outputEnded: Promise<unknown>;
  #hasExited = false;
  #output = '';

  constructor(executable: string, args: string[], env: NodeJS.ProcessEnv, log: Logger) {
    this.#executable = executable;
    // In a group of its own, the tree can be ended as one, and a Ctrl+C in the terminal cannot cut a save short.
    const detached = process.platform !== 'win32';
    const child = spawn(executable, args, { env, detached, stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'] });
    this.#child = child;

    this.#exited = new Promise((resolve) => {
      const finish = (outcome: string): void => {
        // The group's id is certain to be ours only up to this moment, so stragglers go now.
        if (detached) this.#killTree();
        this.#hasExited = true;
        resolve(outcome);
      };
      child.once('error', (error) => finish(error.message));
      child.once('exit', (code, signal) => finish(`it ended with ${signal ?? `exit code ${String(code)}`}`));
    });

    // The `stdio` option above makes these three pipes.
    const [, , errors, toBrowser, fromBrowser] = child.stdio as [null, null, Readable, Writable, Readable];
    errors.setEncoding('utf8').on('data', (text: string) => {
      this.#output = (this.#output + text).slice(-MAX_OUTPUT_CHARS);
    });
    this.#outputEnded = new Promise((resolve) => errors.once('close', resolve));
    this.connection = new CdpConnection(new PipeTransport(toBrowser, fromBrowser), log);
  }

  /** Waits for the browser's first answer, and returns its name and version. */
  async ready(): Promise<string> {
    try {
      const version = await within(LAUNCH_TIMEOUT_MS, this.connection.root.send('Browser.getVersion'));
      if (version) return version.product;
    } catch (error) {
      if (!(error instanceof CdpError)) throw error;
      const [outcome] = (await within(LAST_WORDS_MS, Promise.all([this.#exited, this.#outputEnded]))) ?? [];
      throw launchFailure(this.#executable, outcome ?? 'it closed its debugging pipe', this.#output);
    }
    throw launchFailure(this.#executable, `it did not answer in ${LAUNCH_TIMEOUT_MS / 1000} seconds`, this.#output);
  }

  /** Ends the whole tree, after giving the browser up to `graceMs` to save its profile. */
  async end(graceMs: number): Promise<void> {
    this.connection.close();
    if (graceMs > 0) await within(graceMs, this.#exited);
    this.#killTree();
    await this.#exited;
    // Every child holds the other end of this pipe, so it closes when the last of them is gone.
    await within(LAST_WORDS_MS, this.#outputEnded);
    this.#child.stderr?.destroy();
  }

  #killTree(): void {
    const { pid } = this.#child;
    if (pid === undefined || this.#hasExited) return;
    if (process.platform === 'win32') {
      endWindowsTree(pid, () => this.#child.kill());
      return;
    }
    try {
      process.kill(-pid, 'SIGKILL');
    } catch (error) {
      // The group is empty; macOS says EPERM when only zombies are left.
      if (!hasCode(error, 'ESRCH', 'EPERM')) throw error;
    }
  }
}
