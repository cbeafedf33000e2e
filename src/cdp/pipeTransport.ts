import type { Readable, Writable } from 'node:stream';
import type { CdpTransport } from './transport';

/** Chromium's `--remote-debugging-pipe`: JSON messages, each ended by a NUL. */
export class PipeTransport implements CdpTransport {
  readonly #toBrowser: Writable;
  readonly #fromBrowser: Readable;

  constructor(toBrowser: Writable, fromBrowser: Readable) {
    this.#toBrowser = toBrowser;
    this.#fromBrowser = fromBrowser;
    toBrowser.on('error', () => this.close());
    fromBrowser.on('error', () => this.close());
  }

  send(message: string): void {
    if (!this.#toBrowser.writable) return;
    // Messages that are sent together wake the browser once.
    this.#toBrowser.cork();
    this.#toBrowser.write(`${message}\0`);
    process.nextTick(() => this.#toBrowser.uncork());
  }

  listen(onMessage: (message: string) => void, onClose: () => void): void {
    let unfinished = '';
    this.#fromBrowser.setEncoding('utf8');
    this.#fromBrowser.once('close', onClose);
    this.#fromBrowser.on('data', (chunk: string) => {
      const [first = '', ...others] = chunk.split('\0');
      const messages = [unfinished + first, ...others];
      unfinished = messages.pop() ?? '';
      for (const message of messages) onMessage(message);
    });
  }

  close(): void {
    this.#toBrowser.destroy();
    this.#fromBrowser.destroy();
  }
}
