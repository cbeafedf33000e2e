import path from 'node:path';
import type { CdpSession } from '../cdp/cdpSession';
import { Emitter } from '../protocol/emitter';
import { BoundedLog } from './boundedLog';

const MAX_DOWNLOADS = 1000;

export interface Download {
  readonly id: number;
  readonly frameId: string;
  readonly url: string;
  /** The name that the site suggests. */
  readonly name: string;
  path: string;
  state: 'inProgress' | 'completed' | 'canceled';
  bytes: number;
}

/** A session's downloads. They go to the session's own folder, and are deleted with it. */
export class Downloads {
  readonly entries = new BoundedLog<Download>(MAX_DOWNLOADS);
  readonly onStart = new Emitter<Download>();
  readonly onEnd = new Emitter<Download>();
  readonly #running = new Map<string, Download>();

  watch(root: CdpSession, filesDir: string): Promise<unknown> {
    const downloadPath = path.join(filesDir, 'downloads');
    root.on('Browser.downloadWillBegin', ({ guid, frameId, url, suggestedFilename: name }) => {
      const facts = { frameId, url, name, path: path.join(downloadPath, guid), bytes: 0 };
      const download = this.entries.add((id) => ({ id, state: 'inProgress', ...facts }));
      this.#running.set(guid, download);
      this.onStart.emit(download);
    });
    root.on('Browser.downloadProgress', ({ guid, state, receivedBytes }) => {
      const download = this.#running.get(guid);
      if (!download) return;
      download.state = state;
      download.bytes = receivedBytes;
      if (state === 'inProgress') return;
      this.#running.delete(guid);
      this.onEnd.emit(download);
    });
    return root.send('Browser.setDownloadBehavior', { behavior: 'allowAndName', downloadPath, eventsEnabled: true });
  }
}
