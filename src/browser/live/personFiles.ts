import { appendFile } from 'node:fs/promises';
import { TillerError } from '../../protocol/errors';
import { MAX_UPLOAD_BYTES, TOO_MUCH_TO_UPLOAD } from '../../protocol/uiWire';
import { stageFile } from '../actions/uploadFiles';
import type { Tab } from '../tab';

export interface FilePart {
  /** Chosen by the UI, and the same for all files that go to the page together. */
  batch: string;
  /** Which file of the batch this is the next part of. */
  index: number;
  name: string;
  bytes: Buffer;
}

/** A person's own files, which arrive in parts, since their machine may not be the browser's. */
export class PersonFiles {
  readonly #tab: Tab;
  #batch: { id: string; paths: Map<number, string>; bytes: number } | undefined;

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  async add({ batch: id, index, name, bytes }: FilePart): Promise<void> {
    if (this.#batch?.id !== id) this.#batch = { id, paths: new Map(), bytes: 0 };
    const batch = this.#batch;
    batch.bytes += bytes.length;
    if (batch.bytes > MAX_UPLOAD_BYTES) throw new TillerError('too_large', TOO_MUCH_TO_UPLOAD);
    const path = batch.paths.get(index);
    if (path) await appendFile(path, bytes);
    else batch.paths.set(index, await stageFile(this.#tab, name, bytes));
  }

  /** The paths of a batch that has arrived whole. */
  take(id: string, totalBytes: number): string[] {
    const batch = this.#batch;
    this.#batch = undefined;
    if (batch?.id === id && batch.bytes === totalBytes) return [...batch.paths.values()];
    throw new TillerError('action_failed', 'The files did not arrive whole, so the page got none. Choose them again.');
  }
}
