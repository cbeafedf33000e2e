import { renameSync } from 'node:fs';
import path from 'node:path';
import { ignoreCdpError, type CdpSession } from '../cdp/cdpSession';
import { Emitter } from '../protocol/emitter';
import { hasCode, TillerError } from '../protocol/errors';
import type { SourcedBrowser } from '../sources/source';
import { BoundedLog } from './boundedLog';
import { freePathFor } from './inspect/fileNames';
import { keptText } from './inspect/keptText';

const MAX_DOWNLOADS = 1000;
const MAX_URL_LENGTH = 2000;
const MAX_TOTAL_GIB = 4;

export interface Download {
  readonly id: number;
  readonly frameId: string;
  readonly url: string;
  /** The name that the site suggests. */
  readonly name: string;
  /** The file gets its name when it is complete. Undefined if the browser keeps it in a folder of its own. */
  path: string | undefined;
  state: 'inProgress' | 'completed' | 'canceled';
  bytes: number;
  /** Why Tiller stopped it, if it did. */
  failure?: string;
}

/** A session's downloads. They go to the session's own folder, and are deleted with it. */
export class Downloads {
  readonly entries = new BoundedLog<Download>(MAX_DOWNLOADS);
  readonly onStart = new Emitter<Download>();
  readonly onEnd = new Emitter<Download>();
  readonly #running = new Map<string, Download>();
  #totalBytes = 0;

  watch(root: CdpSession, { filesDir, capabilities }: SourcedBrowser): Promise<unknown> {
    const downloadPath = path.join(filesDir, 'downloads');
    root.on('Browser.downloadWillBegin', ({ guid, frameId, url, suggestedFilename: name }) => {
      const facts = {
        frameId,
        url: keptText(url, MAX_URL_LENGTH),
        name,
        path: capabilities.has('downloads') ? path.join(downloadPath, guid) : undefined,
        bytes: 0,
      };
      const download = this.entries.add((id) => ({ id, state: 'inProgress', ...facts }));
      this.#running.set(guid, download);
      this.onStart.emit(download);
    });
    root.on('Browser.downloadProgress', ({ guid, state, receivedBytes, totalBytes }) => {
      const download = this.#running.get(guid);
      if (!download) return;
      this.#totalBytes += (state === 'canceled' ? 0 : receivedBytes) - download.bytes;
      download.state = state;
      download.bytes = receivedBytes;
      if (state === 'inProgress') {
        const stillToCome = Math.max(0, totalBytes - receivedBytes);
        if (this.#totalBytes + stillToCome <= MAX_TOTAL_GIB * 1024 ** 3) return;
        download.failure = `a session may download ${MAX_TOTAL_GIB} GiB in all`;
        void root.send('Browser.cancelDownload', { guid }).catch(ignoreCdpError);
        return;
      }
      if (state === 'completed') giveName(download);
      this.#running.delete(guid);
      this.onEnd.emit(download);
    });
    const place = capabilities.has('downloads') ? { behavior: 'allowAndName' as const, downloadPath } : {};
    return root.send('Browser.setDownloadBehavior', { behavior: 'default', ...place, eventsEnabled: true });
  }
}

export function whereIs({ path: file }: Download): string {
  return file ?? "the browser's own download folder, out of Tiller's reach";
}

export function requirePath({ path: file }: Download): string {
  if (file !== undefined) return file;
  throw new TillerError('unsupported', 'This browser keeps its downloads to itself. Get the file with browser_fetch.');
}

/** In one step, so that two downloads cannot choose the same name. */
function giveName(download: Download): void {
  if (download.path === undefined) return;
  const named = freePathFor(path.dirname(download.path), download.name);
  try {
    renameSync(download.path, named);
    download.path = named;
  } catch (error) {
    // The session is closing, or a virus scanner holds the file. It keeps the browser's name for it.
    if (!hasCode(error, 'ENOENT', 'EBUSY', 'EPERM', 'EACCES')) throw error;
  }
}
