import { readFile } from 'node:fs/promises';
import { TillerError } from '../../protocol/errors';
import { refuseIfClosed } from '../approvals/closedContent';
import { requirePath, type Download } from '../downloads';
import { headerValue } from '../inspect/requestEntry';
import { loadResource, readStream } from '../loadResource';
import type { Tab } from '../tab';
import type { Turn } from '../turn';
import type { Extractor } from './extractor';

const MAX_FILE_BYTES = 50 * 1024 * 1024;
const PAGE_TYPES = /^(text\/html|application\/xhtml\+xml|image\/svg\+xml|multipart\/related)\b/i;
const TEXT_TYPES = /^text\/|[/+](json|xml|javascript)$/;

/** What is at an address that is no web page. */
export interface LoadedFile {
  url: string;
  /** As the server declared it, with its charset. Empty if that is not known. */
  contentType: string;
  /** A string if the browser has decoded it already. */
  content: Buffer | string;
}

export function showsPdf({ load }: Tab): boolean {
  return load.mimeType === 'application/pdf' && !load.isErrorPage;
}

export function isPageType(contentType: string): boolean {
  return PAGE_TYPES.test(contentType);
}

/** The PDF or text file that the tab shows, or the download that a blank tab was sent to. Undefined for a page. */
export async function fileInTab(turn: Turn, extractor: Extractor): Promise<LoadedFile | undefined> {
  const { tab } = turn;
  const { url, mimeType } = tab.load;
  if (url === 'about:blank') {
    const download = tab.session.downloads.entries.after(0).findLast(({ frameId }) => frameId === tab.targetId);
    return download && fileOfDownload(turn, download);
  }
  if (!showsPdf(tab)) {
    if (isPageType(mimeType) || !TEXT_TYPES.test(mimeType)) return undefined;
    const shown = await turn.run(() => extractor.call(tab.documents.main, 'shownFile'));
    if (shown.kind === 'page') return undefined;
    if (shown.kind === 'text') return { url, contentType: mimeType, content: shown.text };
  }
  // The viewer keeps the bytes to itself, so they are asked for again.
  const file = url.startsWith('blob:') ? await blobInTab(turn, extractor) : await fileAt(turn, new URL(url));
  if (!isPageType(file.contentType)) return file;
  const cause = 'Asked for the file a second time, the server sent a page: it may be the answer to a form.';
  throw new TillerError('unsupported', `${cause} Look at it with browser_capture.`);
}

export async function fileAt(turn: Turn, url: URL): Promise<LoadedFile> {
  const { bytes, headers } = await loadResource(turn, url, MAX_FILE_BYTES);
  const contentType = headerValue(headers, 'content-type') ?? '';
  return { url: url.href, contentType, content: bytes };
}

export async function fileOfDownload(turn: Turn, download: Download): Promise<LoadedFile> {
  if (turn.guard) refuseIfClosed(turn.tab, download, 'download');
  const hasEnded = (): boolean => download.state !== 'inProgress' || download.bytes > MAX_FILE_BYTES;
  await turn.until(hasEnded, turn.options.navigationTimeoutMs, [turn.tab.session.downloads.onEnd]);
  if (download.bytes > MAX_FILE_BYTES) {
    throw new TillerError('too_large', `The download is larger than the limit of ${MAX_FILE_BYTES} bytes.`);
  }
  if (download.state === 'inProgress') throw new TillerError('timeout', 'The download is under way. Try again later.');
  if (download.state === 'canceled') throw new TillerError('network_error', 'The download failed. Start it again.');
  return { url: download.url, contentType: '', content: await readFile(requirePath(download)) };
}

/** A file that a page's script made exists only inside the browser. */
async function blobInTab(turn: Turn, extractor: Extractor): Promise<LoadedFile> {
  const { documents, load } = turn.tab;
  const objectId = await turn.run(() => extractor.ownBlob(documents.main));
  if (!objectId) throw new TillerError('not_found', 'The page that made this file has let go of it. Open it again.');
  const { uuid } = await turn.send('IO.resolveBlob', { objectId });
  return { url: load.url, contentType: load.mimeType, content: await readStream(turn, `blob:${uuid}`, MAX_FILE_BYTES) };
}
